package dev.quarry.mr.task;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Partitioner;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.proto.Plan;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.ToIntFunction;

/** Turns a job's choice of partitioning into a function of encoded keys. */
final class Partitioners {
  private Partitioners() {}

  static <K> ToIntFunction<Bytes> of(Shuffle<?, K, ?> shuffle, Plan plan) {
    int reducers = plan.getReducers();
    Partitioner<K> own = shuffle.partitioner();
    if (own != null) {
      return key -> checked(own.partition(shuffle.keys().decode(key), reducers), reducers);
    }
    if (shuffle.isByRange()) {
      Bytes[] boundaries = plan.getBoundariesList().stream().map(Wire::bytes).toArray(Bytes[]::new);
      Comparator<Bytes> grouping = shuffle.grouping();
      return grouping == null
          ? new ByteRanges(boundaries)
          : key -> countUpTo(boundaries, key, grouping);
    }
    return key -> (int) ((Integer.toUnsignedLong(key.hashCode()) * reducers) >>> Integer.SIZE);
  }

  static Comparator<Bytes> orderOf(Shuffle<?, ?, ?> shuffle) {
    return Objects.requireNonNullElse(shuffle.sortOrder(), Comparator.<Bytes>naturalOrder());
  }

  /** Returns how many of the sorted boundaries are at most the key. */
  private static int countUpTo(Bytes[] boundaries, Bytes key, Comparator<Bytes> order) {
    int low = 0;
    for (int high = boundaries.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (order.compare(boundaries[middle], key) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static int checked(int partition, int reducers) {
    if (partition < 0 || partition >= reducers) {
      throw new IllegalStateException(
          "the partitioner chose reducer " + partition + " out of " + reducers);
    }
    return partition;
  }

  /** Ranges in byte order. A key's first two bytes nearly always settle its range. */
  private static final class ByteRanges implements ToIntFunction<Bytes> {
    private static final int PREFIXES = 1 << 16;

    private final Bytes[] boundaries;

    /** The range of all keys with a prefix, or -1 if a boundary has that prefix too. */
    private final short[] byPrefix = new short[PREFIXES];

    ByteRanges(Bytes[] boundaries) {
      this.boundaries = boundaries;
      for (int range = 0; range < boundaries.length; range++) {
        int end = range + 1 < boundaries.length ? prefix(boundaries[range + 1]) : PREFIXES;
        int start = prefix(boundaries[range]);
        Arrays.fill(byPrefix, start, end, (short) (range + 1));
        byPrefix[start] = -1;
      }
    }

    @Override
    public int applyAsInt(Bytes key) {
      int range = byPrefix[prefix(key)];
      return range >= 0 ? range : countUpTo(boundaries, key, Comparator.naturalOrder());
    }

    private static int prefix(Bytes key) {
      return (key.length() > 0 ? key.get(0) << 8 : 0) | (key.length() > 1 ? key.get(1) : 0);
    }
  }
}
