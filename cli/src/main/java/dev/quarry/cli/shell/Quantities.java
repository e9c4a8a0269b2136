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

  /** Used for every option that is a {@link Duration}. */
  static Duration duration(String text) {
    return parse(Units::parseDuration, text);
  }

  private static <T> T parse(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (QuarryException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
