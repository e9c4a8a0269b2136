package dev.quarry.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Small files of {@code name=value} lines in UTF-8, which people may edit. */
final class PropertyFiles {
  static final String FORMAT_KEY = "format";
  static final String FORMAT = "1";

  private PropertyFiles() {}

  static NavigableMap<String, String> read(Path file) throws IOException {
    Properties properties = new Properties();
    String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw damaged(file, "a \\u escape is malformed");
    }
    NavigableMap<String, String> values = new TreeMap<>();
    properties.forEach((name, value) -> values.put((String) name, ((String) value).strip()));
    return values;
  }

  /** Reads a file that carries a format, and refuses any but this release's. */
  static NavigableMap<String, String> readVersioned(Path file) throws IOException {
    NavigableMap<String, String> values = read(file);
    String format = required(values, FORMAT_KEY, file);
    if (!format.equals(FORMAT)) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED, file + " has format " + format + ", which needs a newer Quarry");
    }
    return values;
  }

  static String required(Map<String, String> values, String name, Path file) {
    String value = values.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw damaged(file, "it has no '" + name + "' line");
    }
    return value;
  }

  static void write(Path file, String comment, Map<String, String> values) throws IOException {
    Properties properties = new Properties();
    properties.putAll(values);
    StringWriter escaped = new StringWriter();
    properties.store(escaped, null);
    // Sorted and without the date, so that the file compares well from one version to the next.
    String lines =
        escaped
            .toString()
            .lines()
            .filter(line -> !line.startsWith("#"))
            .sorted()
            .map(line -> line.replace("\\:", ":") + "\n")
            .collect(Collectors.joining());
    DurableFiles.write(file, ("# " + comment + "\n" + lines).getBytes(UTF_8));
  }

  static QuarryException damaged(Path file, String how) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, file + " cannot be used: " + how);
  }
}
