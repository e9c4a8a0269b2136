package dev.quarry.gfs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "part-*|part-00001|true", "part-*|_SUCCESS|false", "*|.hidden|false", ".*|.hidden|true",
            "a?c|aéc|true", "a?c|ac|false",
        "[a-c]x|bx|true", "[!a-c]x|bx|false", "*.{csv,tsv}|a.tsv|true", "*.{csv,tsv}|a.txt|false",
            "a\\*|a*|true", "a\\*|ab|false",
        "a+(b)*|a+(b).txt|true", "a[*|a[1|true", "😀*|😀!|true"
      })
  void matchesAsAShellDoes(String glob, String name, boolean expected) {
    assertThat(new Glob(glob).matches(name)).isEqualTo(expected);
  }
}
