package dev.quarry.common.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/**
 * All that a client needs to reach a cluster.
 *
 * @param masters the {@code host:port} of each master
 */
public record Profile(List<String> masters, Token token) {
  /** The administrator's profile within a cluster's folder. */
  public static final String FILE_NAME = "admin.profile";

  private static final String FORMAT = "1";

  public Profile {
    masters = List.copyOf(masters);
  }

  /** The cluster to use when none is named: {@code $QUARRY_CLUSTER}, else the user's own. */
  public static Path defaultLocation() {
    String named = System.getenv("QUARRY_CLUSTER");
    if (named != null && !named.isEmpty()) {
      return Path.of(named);
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".quarry", "cluster");
  }

  /** Reads a profile, or the administrator's if the path is a cluster's folder. */
  public static Profile load(Path location) {
    Path file = Files.isDirectory(location) ? location.resolve(FILE_NAME) : location;
    Properties fields = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      fields.load(in);
    } catch (NoSuchFileException e) {
      throw new QuarryException(
          ErrorCode.NOT_FOUND,
          "there is no cluster at "
              + location
              + "; start one with 'quarry cluster start', or name one with --cluster",
          e);
    } catch (IOException e) {
      throw QuarryException.from(e);
    } catch (IllegalArgumentException e) {
      throw notAProfile(file);
    }
    String format = field(fields, "format", file);
    if (!format.equals(FORMAT)) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED, file + " has format " + format + ", which needs a newer Quarry");
    }
    return new Profile(
        Splitter.on(',').trimResults().splitToList(field(fields, "masters", file)),
        Token.decode(field(fields, "token", file)));
  }

  /** Writes the profile so that only its owner can read it. */
  public void save(Path file) throws IOException {
    // The comment comes first, so that a byte-order mark added by an editor spoils no field.
    String text =
        String.join(
            "\n",
            "# A Quarry client profile. Whoever can read it can act as its user.",
            "format=" + FORMAT,
            "masters=" + String.join(",", masters),
            "token=" + token.encode() + "\n");
    DurableFiles.write(file, text.getBytes(UTF_8));
  }

  private static String field(Properties fields, String name, Path file) {
    String value = fields.getProperty(name, "").strip();
    if (value.isEmpty()) {
      throw notAProfile(file).during("no '" + name + "' line");
    }
    return value;
  }

  private static QuarryException notAProfile(Path file) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, file + " is not a client profile");
  }
}
