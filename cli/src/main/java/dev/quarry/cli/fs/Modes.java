package dev.quarry.cli.fs;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.quarry.cli.shell.Exit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Permission bits as people read and write them. */
final class Modes {
  private static final int STICKY = 01000;
  private static final Pattern CLAUSE = Pattern.compile("([ugoa]*)([-+=])([rwxXt]*)");

  private Modes() {}

  static String octal(int mode) {
    return Strings.padStart(Integer.toOctalString(mode), 4, '0');
  }

  /** As {@code ls -l} shows them. */
  static String letters(int mode, boolean folder) {
    char[] letters = (folder ? "drwxrwxrwx" : "-rwxrwxrwx").toCharArray();
    for (int bit = 0; bit < 9; bit++) {
      letters[9 - bit] = (mode >> bit & 1) == 0 ? '-' : letters[9 - bit];
    }
    if ((mode & STICKY) != 0) {
      letters[9] = letters[9] == 'x' ? 't' : 'T';
    }
    return new String(letters);
  }

  /** The mode after a change that is written as for chmod: {@code 640} or {@code u=rw,go+rX}. */
  static int apply(String change, int mode, boolean folder) {
    if (change.matches("0?[01]?[0-7]{1,3}")) {
      return Integer.parseInt(change, 8);
    }
    int result = mode;
    for (String clause : Splitter.on(',').split(change)) {
      Matcher parts = CLAUSE.matcher(clause);
      if (!parts.matches()) {
        throw Exit.usage("'" + change + "' is not a mode; write it like 640 or go+rX");
      }
      int who =
          parts.group(1).isEmpty() ? 01777 : bits(parts.group(1), "ugoa", 0700, 070, 01007, 01777);
      int searchable = folder || (result & 0111) != 0 ? 0111 : 0;
      int what = who & bits(parts.group(3), "rwxXt", 0444, 0222, 0111, searchable, STICKY);
      result =
          switch (parts.group(2)) {
            case "+" -> result | what;
            case "-" -> result & ~what;
            default -> (result & ~who) | what;
          };
    }
    return result;
  }

  private static int bits(String chosen, String letters, int... meanings) {
    return chosen
        .chars()
        .map(letter -> meanings[letters.indexOf(letter)])
        .reduce(0, (a, b) -> a | b);
  }
}
