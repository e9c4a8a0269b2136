package dev.quarry.mr.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Codec;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Combiner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CollectorTest {
  private static final int PAIRS = 20_000;
  private static final long AMPLE = 64 << 20;
  private static final long TIGHT = 300 << 10;

  @ParameterizedTest
  @EnumSource
  void sumsMatchAMap(KeyShape shape) throws IOException {
    check(shape, Codecs.LONG, Combiner.SUM, n -> n - 100, TIGHT);
    assertThat(check(shape, Codecs.LONG, Combiner.SUM, n -> n, AMPLE)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void foldsOfValuesThatChangeLengthMatchAMap(KeyShape shape) throws IOException {
    Combiner<String> addDecimals = (a, b) -> "" + (Long.parseLong(a) + Long.parseLong(b));
    check(shape, Codecs.STRING, addDecimals, n -> "" + n % 12, TIGHT);
    assertThat(check(shape, Codecs.STRING, addDecimals, n -> "" + n % 12, AMPLE)).isZero();
  }

  @Test
  void aCombinerThatDoesNotShrinkStepsAside() throws IOException {
    List<Bytes> passed = new ArrayList<>();
    Collector<Long, Long> collector =
        Collector.create(
            Codecs.LONG,
            Codecs.LONG,
            Combiner.SUM,
            (key, value) -> passed.add(key),
            new Memory(TIGHT),
            TIGHT);
    for (long key = 0; key < PAIRS; key++) {
      collector.emit(key, 1L);
    }
    assertThat(passed).hasSizeGreaterThan(PAIRS - 200);
  }

  /** Returns how many of the pairs that came out repeated an earlier one's key. */
  private static <V> int check(
      KeyShape shape, Codec<V> codec, Combiner<V> combiner, LongFunction<V> values, long budget)
      throws IOException {
    Map<Bytes, V> expected = new HashMap<>();
    Map<Bytes, V> actual = new HashMap<>();
    AtomicInteger passed = new AtomicInteger();
    RecordSink sink =
        (key, value) -> {
          actual.merge(key.copy(), codec.decode(value), combiner::combine);
          passed.incrementAndGet();
        };
    Collector<Bytes, V> collector =
        Collector.create(Codecs.BYTES, codec, combiner, sink, new Memory(budget), budget);
    Random random = new Random(5);
    for (int n = 0; n < PAIRS; n++) {
      Bytes key = shape.next(random);
      collector.emit(key, values.apply(n));
      expected.merge(key, values.apply(n), combiner::combine);
    }
    collector.finish();
    assertThat(actual).isEqualTo(expected);
    return passed.get() - actual.size();
  }
}
