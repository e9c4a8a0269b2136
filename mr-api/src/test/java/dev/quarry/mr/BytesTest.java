package dev.quarry.mr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesTest {
  private static final String ALPHABET =
      "aab !\t\n\u000b\f\r\0\1\u000e\u001f\u0080\u0089\u00a0\u00ff";

  private final Random random = new Random(1);

  @Test
  void wordsAreWhatLiesBetweenAsciiWhiteSpace() {
    Splitter model = Splitter.on(CharMatcher.anyOf(" \t\n\u000b\f\r")).omitEmptyStrings();
    for (int round = 0; round < 20_000; round++) {
      String text = text(random.nextInt(40), round % 2 == 0 ? ALPHABET : "abcdefghijklm ");
      List<String> words = new ArrayList<>();
      for (Bytes word : embedded(text).words()) {
        words.add(new String(word.toArray(), ISO_8859_1));
      }
      assertThat(words).isEqualTo(model.splitToList(text));
    }
  }

  @Test
  void searchesFindTheFirstOccurrenceWithinTheView() {
    for (int round = 0; round < 50_000; round++) {
      String alphabet = round % 2 == 0 ? ALPHABET : "ab`";
      String text = text(random.nextInt(40), alphabet);
      String part = text(random.nextInt(5), alphabet);
      char one = text(1, alphabet).charAt(0);
      assertThat(embedded(text).indexOf(embedded(part))).isEqualTo(text.indexOf(part));
      assertThat(embedded(text).indexOf(one)).isEqualTo(text.indexOf(one));
    }
  }

  @Test
  void equalBytesHashAlikeWhereverTheyLie() {
    for (int round = 0; round < 1000; round++) {
      String text = text(random.nextInt(40), ALPHABET);
      assertThat(embedded(text)).hasSameHashCodeAs(embedded(text));
    }
  }

  @Test
  void codecsKeepValuesAndTheirOrder() {
    checkAscending(Codecs.LONG, List.of(Long.MIN_VALUE, -256L, -1L, 0L, 255L, Long.MAX_VALUE));
    checkAscending(
        Codecs.DOUBLE,
        List.of(Double.NEGATIVE_INFINITY, -2.5, -1e-300, -0.0, 0.0, 3.0, Double.NaN));
    checkAscending(Codecs.STRING, List.of("", "A", "a", "aa", "é", "\ud83d\ude00"));
  }

  private static <T> void checkAscending(Codec<T> codec, List<T> values) {
    List<Bytes> encoded = values.stream().map(v -> codec.encode(v, new BytesBuilder())).toList();
    assertThat(encoded).isSorted().doesNotHaveDuplicates();
    assertThat(encoded.stream().map(codec::decode)).containsExactlyElementsOf(values);
  }

  /** A view of the text with other bytes around it, which no method may take notice of. */
  private Bytes embedded(String text) {
    String before = text(random.nextInt(3), ALPHABET);
    String all = before + text + text(random.nextInt(12), ALPHABET);
    return new Bytes().set(all.getBytes(ISO_8859_1), before.length(), text.length());
  }

  private String text(int length, String alphabet) {
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }
}
