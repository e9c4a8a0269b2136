package dev.quarry.mr.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.Bytes;
import java.util.List;

/**
 * A regular expression over bytes, as in the C locale, that takes time linear in the line. Lines
 * without a literal that every match needs never reach the automaton.
 */
final class LinePattern {
  private final Pattern pattern;
  private final Bytes[] literals;
  private final boolean literalsDecide;

  LinePattern(String regex) {
    String oneCharPerByte = new String(regex.getBytes(UTF_8), ISO_8859_1);
    try {
      pattern = Pattern.compile(oneCharPerByte);
    } catch (PatternSyntaxException e) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + regex + "' is not a valid pattern: " + e.getDescription(),
          e);
    }
    List<String> required = RequiredLiterals.of(oneCharPerByte);
    literals =
        required.stream().map(text -> Bytes.of(text.getBytes(ISO_8859_1))).toArray(Bytes[]::new);
    literalsDecide = String.join("|", required).equals(oneCharPerByte);
  }

  boolean occursIn(Bytes line) {
    for (Bytes literal : literals) {
      if (line.indexOf(literal) >= 0) {
        return literalsDecide
            || pattern
                .matcher(new String(line.array(), line.offset(), line.length(), ISO_8859_1))
                .find();
      }
    }
    return false;
  }
}
