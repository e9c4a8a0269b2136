package dev.quarry.mr.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.mr.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyRangesTest {
  @ParameterizedTest
  @EnumSource
  void countsTheBoundariesUpToAKey(KeyShape shape) {
    Random random = new Random(7);
    for (int count = 0; count < 40; count++) {
      Comparator<Bytes> own = count % 3 == 0 ? Comparator.reverseOrder() : null;
      Comparator<Bytes> order = own == null ? Comparator.naturalOrder() : own;
      List<Bytes> boundaries =
          Stream.generate(() -> shape.next(random)).limit(count).sorted(order).toList();
      KeyRanges ranges = new KeyRanges(boundaries, own);
      for (int i = 0; i < 100; i++) {
        Bytes key = i < count ? boundaries.get(i) : shape.next(random);
        assertThat((long) ranges.applyAsInt(key))
            .isEqualTo(boundaries.stream().filter(b -> order.compare(b, key) <= 0).count());
      }
    }
  }
}
