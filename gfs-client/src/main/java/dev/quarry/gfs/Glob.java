package dev.quarry.gfs;

import com.google.re2j.Pattern;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;

/** One name of a glob: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a-z]} and {@code {a,b}}. */
final class Glob {
  private static final String SPECIAL = "*?[{\\";

  private final String text;
  private final Pattern pattern;

  Glob(String text) {
    this.text = text;
    try {
      this.pattern = Pattern.compile(toRegex(text), Pattern.DOTALL);
    } catch (com.google.re2j.PatternSyntaxException e) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + text + "' is not a valid glob: " + e.getDescription(),
          e);
    }
  }

  /** What every name that matches begins with. It is all of the text if that is no glob. */
  static String literalPrefix(String text) {
    int end = 0;
    while (end < text.length() && SPECIAL.indexOf(text.charAt(end)) < 0) {
      end++;
    }
    return text.substring(0, end);
  }

  /** As in a shell, a leading dot is matched only by a dot. */
  boolean matches(String name) {
    return (!name.startsWith(".") || text.startsWith(".")) && pattern.matches(name);
  }

  private static String toRegex(String glob) {
    StringBuilder regex = new StringBuilder();
    int braces = 0;
    for (int at = 0; at < glob.length(); at++) {
      char c = glob.charAt(at);
      int classEnd = c == '[' ? glob.indexOf(']', at + 2) : -1;
      if (c == '*' || c == '?') {
        regex.append(c == '*' ? ".*" : ".");
      } else if (classEnd > 0) {
        String members = glob.substring(at + 1, classEnd).replace("\\", "\\\\").replace("[", "\\[");
        regex.append('[').append(members.replaceFirst("^!", "^")).append(']');
        at = classEnd;
      } else if (c == '{' && glob.indexOf('}', at) > 0) {
        braces++;
        regex.append("(?:");
      } else if (braces > 0 && (c == ',' || c == '}')) {
        braces -= c == '}' ? 1 : 0;
        regex.append(c == '}' ? ')' : '|');
      } else {
        char literal = c == '\\' && at + 1 < glob.length() ? glob.charAt(++at) : c;
        regex.append(Pattern.quote(String.valueOf(literal)));
      }
    }
    return regex.toString();
  }
}
