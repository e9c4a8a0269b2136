package dev.quarry.common.settings;

import com.google.common.primitives.Ints;
import dev.quarry.common.QuarryException;
import java.time.Duration;
import java.util.function.Function;

/**
 * One thing that an operator can set.
 *
 * @param defaultText the default, as an operator would write it
 * @param parser throws {@link dev.quarry.common.QuarryException} for a value that it refuses
 */
public record Setting<T>(
    String name, String defaultText, String meaning, Function<String, T> parser) {

  public static Setting<Long> size(
      String name, String defaultText, String min, String max, String meaning) {
    return bounded(name, defaultText, min, max, meaning, Units::parseSize);
  }

  public static Setting<Duration> duration(
      String name, String defaultText, String min, String max, String meaning) {
    return bounded(name, defaultText, min, max, meaning, Units::parseDuration);
  }

  public static Setting<Integer> integer(
      String name, int defaultValue, int min, int max, String meaning) {
    return bounded(name, "" + defaultValue, "" + min, "" + max, meaning, Setting::parseInteger);
  }

  public static Setting<Boolean> flag(String name, boolean defaultValue, String meaning) {
    return new Setting<>(name, "" + defaultValue, meaning, Setting::parseFlag);
  }

  /** The value that the text stands for. A refusal names this setting. */
  public T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (QuarryException e) {
      throw e.during(name);
    }
  }

  private static <T extends Comparable<T>> Setting<T> bounded(
      String name,
      String defaultText,
      String min,
      String max,
      String meaning,
      Function<String, T> parser) {
    return new Setting<>(
        name,
        defaultText,
        meaning,
        text -> {
          T value = parser.apply(text);
          if (value.compareTo(parser.apply(min)) < 0 || value.compareTo(parser.apply(max)) > 0) {
            throw Units.invalid(text + " is not between " + min + " and " + max);
          }
          return value;
        });
  }

  private static Integer parseInteger(String text) {
    Integer value = Ints.tryParse(text);
    if (value == null) {
      throw Units.invalid("'" + text + "' is not a whole number");
    }
    return value;
  }

  private static Boolean parseFlag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw Units.invalid("'" + text + "' is neither true nor false");
    }
    return Boolean.valueOf(text);
  }
}
