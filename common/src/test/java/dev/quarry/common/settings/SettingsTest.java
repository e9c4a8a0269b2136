package dev.quarry.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final List<Setting<?>> CATALOG =
      List.of(
          Setting.size("gfs.chunk-size", "64MB", "64KB", "64MB", ""),
          Setting.integer("gfs.replicas", 3, 1, 9, ""));

  @ParameterizedTest
  @CsvSource({"4096,4096", "64MB,67108864", "64m,67108864", "1.5 GiB,1610612736", "7B,7"})
  void sizesArePowersOf1024(String text, long bytes) {
    assertThat(Units.parseSize(text)).isEqualTo(bytes);
    assertThat(Units.parseSize(Units.formatSize(bytes))).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"500ms,500", "30s,30000", "1.5m,90000", "7d,604800000"})
  void durationsReadBackAsWritten(String text, long millis) {
    assertThat(Units.parseDuration(text)).hasMillis(millis);
    assertThat(Units.formatDuration(Duration.ofMillis(millis))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gfs.chunksize|1MB|did you mean gfs.chunk-size?",
        "gfs.chunk-size|1GB|gfs.chunk-size: 1GB is not between 64KB and 64MB",
        "gfs.chunk-size|1,5MB|'1,5MB' is not a size",
        "gfs.chunk-size|99999999999PB|too large",
        "gfs.replicas|three|'three' is not a whole number"
      })
  void mistakesAreNamed(String name, String value, String message) {
    assertThatThrownBy(() -> new Settings(Map.of(name, value)).check(CATALOG))
        .hasMessageContaining(message);
  }
}
