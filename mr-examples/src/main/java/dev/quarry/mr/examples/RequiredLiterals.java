package dev.quarry.mr.examples;

import java.util.ArrayList;
import java.util.List;

/** Finds plain text that a valid RE2 pattern cannot match without. When in doubt, it finds none. */
final class RequiredLiterals {
  private static final List<String> NONE = List.of("");

  /** Escapes that stand for one character or none, and take no argument. */
  private static final String SIMPLE_ESCAPES = "dDsSwWbBAzafnrtv";

  private final String regex;
  private final List<String> found = new ArrayList<>();
  private final StringBuilder run = new StringBuilder();
  private String longest = "";
  private int depth;

  private RequiredLiterals(String regex) {
    this.regex = regex;
  }

  /** Returns texts of which every match holds at least one. The empty text says nothing. */
  static List<String> of(String regex) {
    // Flags can change what the text after them matches.
    return regex.replace("(?:", "(").contains("(?") ? NONE : new RequiredLiterals(regex).scan();
  }

  private List<String> scan() {
    for (int at = 0; at < regex.length(); at++) {
      char c = regex.charAt(at);
      switch (c) {
        case '\\' -> {
          char escaped = regex.charAt(++at);
          if (!Character.isLetterOrDigit(escaped)) {
            literal(escaped);
          } else if (SIMPLE_ESCAPES.indexOf(escaped) >= 0) {
            endRun();
          } else {
            return NONE;
          }
        }
        case '[' -> {
          at = endOfClass(at);
          endRun();
        }
        case '*', '?', '{' -> {
          run.setLength(Math.max(0, run.length() - 1));
          endRun();
          while (c == '{' && at + 1 < regex.length() && isInCount(regex.charAt(at + 1))) {
            at++;
          }
        }
        case '(', ')' -> {
          depth += c == '(' ? 1 : -1;
          endRun();
        }
        case '|' -> endAlternative();
        case '.', '^', '$', '+' -> endRun();
        default -> literal(c);
      }
    }
    endAlternative();
    return found.contains("") ? NONE : found;
  }

  private static boolean isInCount(char c) {
    return c == ',' || c == '}' || Character.isDigit(c);
  }

  private int endOfClass(int open) {
    int at = regex.startsWith("^", open + 1) ? open + 2 : open + 1;
    do {
      int named = regex.startsWith("[:", at) ? regex.indexOf(":]", at) : -1;
      at = named >= 0 ? named + 2 : at + (regex.charAt(at) == '\\' ? 2 : 1);
    } while (at < regex.length() && regex.charAt(at) != ']');
    return at;
  }

  private void literal(char c) {
    if (depth == 0) {
      run.append(c);
    }
  }

  private void endRun() {
    if (run.length() > longest.length()) {
      longest = run.toString();
    }
    run.setLength(0);
  }

  private void endAlternative() {
    if (depth == 0) {
      endRun();
      found.add(longest);
      longest = "";
    }
  }
}
