package dev.quarry.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.util.List;

/** How a command ended. */
public record Result(List<String> command, int status, byte[] bytes, String err) {
  /** Standard output as text. */
  public String out() {
    return new String(bytes, UTF_8);
  }

  public List<String> lines() {
    return out().lines().toList();
  }

  public JsonElement json() {
    return JsonParser.parseString(out());
  }

  public Result succeeds() {
    assertThat(status).as("%s", this).isZero();
    return this;
  }

  /** Checks the status, and that the error is short, has no stack trace and says these things. */
  public Result fails(int expectedStatus, String... phrases) {
    assertThat(status).as("%s", this).isEqualTo(expectedStatus);
    assertThat(err.lines()).as("%s", this).hasSizeBetween(1, 2);
    assertThat(err).contains(phrases);
    return this;
  }

  @Override
  public String toString() {
    return String.join(" ", command) + " ended with " + status + " and said: " + err;
  }
}
