package dev.quarry.cli.shell;

import java.util.HexFormat;

/** Lines for the user, on standard error. */
public final class Messages {
  public static final String ERROR_PREFIX = "quarry: ";

  private Messages() {}

  public static void note(String text) {
    System.err.println(printable(text));
  }

  public static void error(String text) {
    note(ERROR_PREFIX + text);
  }

  /** The text with control characters spelled out, so that a terminal shows them as text. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> {
          if (Character.isISOControl(next)) {
            shown.append("\\x").append(HexFormat.of().toHexDigits((byte) next));
          } else {
            shown.append(next);
          }
        }
      }
    }
    return shown.toString();
  }
}
