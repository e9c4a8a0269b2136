package dev.quarry.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DigestTest {
  @Test
  void linesMatchInAnyOrderButNotWhenChangedOrRepeated() {
    assertThat(lines("a\t1\nb\t2\n"))
        .isEqualTo(lines("b\t2\na\t1\n"))
        .isNotEqualTo(lines("a\t2\nb\t2\n"))
        .isNotEqualTo(lines("a\t1\nb\t2\nb\t2\n"));
  }

  @Test
  void rowsMustBeWholeAndInUnsignedOrder() throws IOException {
    byte[] rows = new byte[2 * Digest.ROW_BYTES];
    rows[Digest.ROW_BYTES] = (byte) 0x80;
    assertThat(Digest.ofSortedRows(new ByteArrayInputStream(rows)).records()).isEqualTo(2);
    assertThatThrownBy(() -> Digest.ofSortedRows(new ByteArrayInputStream(rows, 0, 150)))
        .hasMessageContaining("cut short");
    rows[0] = (byte) 0x81;
    assertThatThrownBy(() -> Digest.ofSortedRows(new ByteArrayInputStream(rows)))
        .hasMessageContaining("out of order");
  }

  private static Digest lines(String text) {
    return Digest.ofLines(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}
