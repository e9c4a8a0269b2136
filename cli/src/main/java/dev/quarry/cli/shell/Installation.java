package dev.quarry.cli.shell;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** What the launcher script tells the program about its surroundings. */
public final class Installation {
  private static final String CALLERS_LOCALE = "QUARRY_CALLER_LC_ALL";

  private Installation() {}

  /** The folder that holds {@code lib/}. */
  public static Path home() {
    return Path.of(property("quarry.home"));
  }

  /** The script that starts Quarry's processes. */
  public static Path launcher() {
    return Path.of(property("quarry.launcher"));
  }

  public static String version() {
    return Objects.requireNonNullElse(
        Installation.class.getPackage().getImplementationVersion(), "unreleased");
  }

  public static boolean outputGoesToTerminal() {
    return Boolean.getBoolean("quarry.terminal.out");
  }

  static boolean errorsGoToTerminal() {
    return Boolean.getBoolean("quarry.terminal.err");
  }

  /** Gives a user's own program the locale that the launcher replaced to keep names in UTF-8. */
  public static void restoreLocale(Map<String, String> environment) {
    String callers = environment.remove(CALLERS_LOCALE);
    if (callers != null) {
      environment.compute("LC_ALL", (name, ours) -> callers.isEmpty() ? null : callers);
    }
  }

  private static String property(String name) {
    String value = System.getProperty(name);
    if (value == null) {
      throw new QuarryException(ErrorCode.PRECONDITION_FAILED, "run this with the quarry script");
    }
    return value;
  }
}
