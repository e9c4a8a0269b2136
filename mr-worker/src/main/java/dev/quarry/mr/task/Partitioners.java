package dev.quarry.mr.task;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Partitioner;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.proto.Plan;
import dev.quarry.mr.sort.KeyRanges;
import java.util.List;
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
      List<Bytes> boundaries = plan.getBoundariesList().stream().map(Wire::bytes).toList();
      return new KeyRanges(boundaries, shuffle.grouping());
    }
    return key -> (int) ((Integer.toUnsignedLong(key.hashCode()) * reducers) >>> Integer.SIZE);
  }

  private static int checked(int partition, int reducers) {
    if (partition < 0 || partition >= reducers) {
      throw new IllegalStateException(
          "the partitioner chose reducer " + partition + " out of " + reducers);
    }
    return partition;
  }
}
