package dev.quarry.common.settings;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes sizes such as {@code 64MB} and durations such as {@code 30s}. */
public final class Units {
  public static final int KB = 1 << 10;
  public static final int MB = 1 << 20;
  public static final long GB = 1L << 30;

  private static final List<String> SIZE_UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
  private static final List<String> TIME_UNITS = List.of("ms", "s", "m", "h", "d");
  private static final List<Long> UNIT_MILLIS =
      List.of(1L, 1_000L, 60_000L, 3_600_000L, 86_400_000L);
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?([a-zA-Z]*)");

  private Units() {}

  /** Takes {@code 4096}, {@code 64MB}, {@code 64m} or {@code 1.5GiB}. Units are powers of 1024. */
  public static long parseSize(String text) {
    Matcher match = QUANTITY.matcher(text.strip());
    int power = -1;
    if (match.matches()) {
      String unit = match.group(2).toUpperCase(Locale.ROOT).replace("IB", "B");
      power = SIZE_UNITS.indexOf(unit.endsWith("B") ? unit : unit + "B");
    }
    if (power < 0) {
      throw invalid("'" + text + "' is not a size; write it like 4096, 64MB or 2GB");
    }
    return scale(match, 1L << (10 * power));
  }

  /** Takes a number with one of the units ms, s, m, h and d. */
  public static Duration parseDuration(String text) {
    Matcher match = QUANTITY.matcher(text.strip().equals("0") ? "0s" : text.strip());
    int unit = match.matches() ? TIME_UNITS.indexOf(match.group(2).toLowerCase(Locale.ROOT)) : -1;
    if (unit < 0) {
      throw invalid("'" + text + "' is not a duration; write it like 500ms, 30s, 5m, 12h or 7d");
    }
    return Duration.ofMillis(scale(match, UNIT_MILLIS.get(unit)));
  }

  /** The size to one decimal place, in the largest unit that it fills. */
  public static String formatSize(long bytes) {
    int power = Math.min((63 - Long.numberOfLeadingZeros(bytes | 1)) / 10, SIZE_UNITS.size() - 1);
    return tenths(bytes, 1L << (10 * power)) + SIZE_UNITS.get(power);
  }

  /** The duration to one decimal place, in the largest unit that it fills. */
  public static String formatDuration(Duration duration) {
    int unit = UNIT_MILLIS.size() - 1;
    while (unit > 0 && duration.toMillis() < UNIT_MILLIS.get(unit)) {
      unit--;
    }
    return tenths(duration.toMillis(), UNIT_MILLIS.get(unit)) + TIME_UNITS.get(unit);
  }

  private static String tenths(long amount, long unit) {
    long tenths = Math.round(10.0 * amount / unit);
    return tenths % 10 == 0 ? Long.toString(tenths / 10) : tenths / 10 + "." + tenths % 10;
  }

  private static long scale(Matcher match, long unit) {
    BigDecimal value = new BigDecimal(match.group(1)).multiply(BigDecimal.valueOf(unit));
    if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw invalid("'" + match.group() + "' is too large");
    }
    return value.longValue();
  }

  static QuarryException invalid(String message) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
