package dev.quarry.mr.task;

import com.google.common.primitives.Ints;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.Emitter;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.Split;
import dev.quarry.mr.sort.Encoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/** Finds keys that divide a job's pairs evenly, by mapping short stretches all over its input. */
final class Sampler<I, K, V> {
  private static final int MIN_STRETCHES = 24;
  private static final int MAX_STRETCHES = 1000;
  private static final int MIN_KEYS = 10_000;
  private static final int KEYS_PER_REDUCER = 50;
  private static final int MAX_RECORDS_PER_STRETCH = 50_000;

  /** The boundaries travel with every map. */
  private static final int MAX_BOUNDARY_BYTES = Units.MB;

  private final Shuffle<I, K, V> shuffle;
  private final TaskContext context;
  private final Encoder<K> keys;
  private final int maxKeyLength;
  private final List<Bytes> sample = new ArrayList<>();

  private Sampler(Shuffle<I, K, V> shuffle, TaskContext context, int reducers) {
    this.shuffle = shuffle;
    this.context = context;
    this.keys = new Encoder<>(shuffle.keys());
    // In byte order a prefix divides keys too, but a job's own order may need whole keys.
    this.maxKeyLength =
        shuffle.grouping() == null ? MAX_BOUNDARY_BYTES / reducers : Integer.MAX_VALUE;
  }

  /** Returns the first key of each reducer but the first, or none if the sample is empty. */
  static <I, K, V> List<Bytes> boundaries(
      Shuffle<I, K, V> shuffle, TaskContext context, long inputBytes, int reducers)
      throws Exception {
    List<Bytes> sample = new Sampler<>(shuffle, context, reducers).take(inputBytes, reducers);
    sample.sort(Objects.requireNonNullElse(shuffle.sortOrder(), Comparator.<Bytes>naturalOrder()));
    List<Bytes> boundaries = new ArrayList<>();
    for (long reducer = 1; reducer < reducers && !sample.isEmpty(); reducer++) {
      boundaries.add(sample.get((int) (reducer * sample.size() / reducers)));
    }
    if (boundaries.stream().mapToLong(Bytes::length).sum() > MAX_BOUNDARY_BYTES) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED, "the keys are too long to divide among so many reducers");
    }
    return boundaries;
  }

  private List<Bytes> take(long inputBytes, int reducers) throws Exception {
    int wanted = Ints.constrainToRange(2 * reducers, MIN_STRETCHES, MAX_STRETCHES);
    List<Split> splits = shuffle.input().split(context, OptionalLong.of(inputBytes / wanted + 1));
    int stretches = Math.min(2 * wanted, splits.size());
    int keyCount = Math.max(MIN_KEYS, KEYS_PER_REDUCER * reducers);
    for (long stretch = 0; stretch < stretches; stretch++) {
      read(
          splits.get((int) (stretch * splits.size() / stretches)),
          keyCount / stretches + 1,
          context.site.memory().budget() / 2 / stretches);
    }
    context.position = () -> "";
    return sample;
  }

  private void read(Split split, int maxKeys, long maxBytes) throws Exception {
    var taker =
        new Emitter<K, V>() {
          int count;
          long bytes;

          boolean wantsMore() {
            return count < maxKeys && bytes < maxBytes;
          }

          @Override
          public void emit(K key, V value) {
            if (wantsMore()) {
              Bytes encoded = keys.encode(key);
              Bytes kept = encoded.slice(0, Math.min(encoded.length(), maxKeyLength)).copy();
              sample.add(kept);
              count++;
              bytes += kept.length();
            }
          }
        };
    try (RecordReader<I> reader = shuffle.input().open(context, split)) {
      context.position = reader::position;
      for (int records = 0; records < MAX_RECORDS_PER_STRETCH && taker.wantsMore(); records++) {
        I record = reader.next();
        if (record == null) {
          break;
        }
        shuffle.mapper().map(record, taker);
        context.progress();
      }
    }
  }
}
