package dev.quarry.cli.shell;

import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads options such as {@code 64MB} and {@code 30s}. */
public final class Quantities {
  private Quantities() {}

  /** Name it as the {@code converter} of an option that is a size. */
  public static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return parse(Units::parseSize, text);
    }
  }

  /** For every option that is a duration. As a lambda it would keep picocli out of the archive. */
  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return parse(Units::parseDuration, text);
    }
  }

  private static <T> T parse(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (QuarryException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
