package dev.quarry.mr.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.quarry.mr.Bytes;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LinePatternTest {
  private static final List<String> TOKENS =
      Splitter.on(' ')
          .splitToList(
              "a a a b b c ab 1 , A . * + ? | ( ) (?: (?i) [ ] [^ [ab] []a] [[:alpha:]] [a\\]] ^ $"
                  + " { } {2} {0,1} {0} \\. \\b \\d \\x61 \\Q \\E \\\\ \\| \\pL : -");
  private static final String LETTERS = "aaabbcA1,.{}]|\\:";

  @Test
  void theShortcutNeverChangesTheAnswer() {
    Random random = new Random(3);
    int matches = 0;
    for (int round = 0; round < 20_000; round++) {
      StringBuilder regex = new StringBuilder();
      random.ints(random.nextInt(7), 0, TOKENS.size()).forEach(i -> regex.append(TOKENS.get(i)));
      Pattern model;
      try {
        model = Pattern.compile(regex.toString());
      } catch (PatternSyntaxException e) {
        continue;
      }
      LinePattern pattern = new LinePattern(regex.toString());
      for (int i = 0; i < 20; i++) {
        StringBuilder line = new StringBuilder();
        random.ints(i % 8, 0, LETTERS.length()).forEach(at -> line.append(LETTERS.charAt(at)));
        boolean expected = model.matcher(line).find();
        matches += expected ? 1 : 0;
        assertThat(pattern.occursIn(Bytes.of(line.toString())))
            .as("%s in %s", regex, line)
            .isEqualTo(expected);
      }
    }
    assertThat(matches).isGreaterThan(10_000);
  }

  @Test
  void findsTheLiteralsThatMakeGrepFast() {
    assertThat(RequiredLiterals.of("xyl[a-z]*")).containsExactly("xyl");
    assertThat(RequiredLiterals.of("^\\d+ ERROR (a|b)s?$")).containsExactly(" ERROR ");
    assertThat(RequiredLiterals.of("colou?r|a\\.b")).containsExactly("colo", "a.b");
  }

  @Test
  void matchesBytesAndNeverBacktracks() {
    assertThat(new LinePattern("^caf..$").occursIn(Bytes.of("café"))).isTrue();
    assertThat(new LinePattern("é$").occursIn(Bytes.of("café"))).isTrue();
    assertThat(new LinePattern("^(a+)+$").occursIn(Bytes.of("a".repeat(10_000) + "!"))).isFalse();
  }
}
