package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Gives each key the number of boundaries that are not after it. */
public final class KeyRanges implements ToIntFunction<Bytes> {
  private final Bytes[] boundaries;
  private final @Nullable Comparator<Bytes> order;

  /** Each boundary's first 63 bits, which in byte order settle nearly every comparison. */
  private final long[] prefixes;

  /** The boundaries are sorted. A null order is that of unsigned bytes. */
  public KeyRanges(List<Bytes> boundaries, @Nullable Comparator<Bytes> order) {
    this.boundaries = boundaries.toArray(Bytes[]::new);
    this.order = order;
    this.prefixes = boundaries.stream().mapToLong(this::prefix).toArray();
  }

  @Override
  public int applyAsInt(Bytes key) {
    long prefix = prefix(key);
    int passed = 0;
    for (int step = Integer.highestOneBit(prefixes.length); step > 0; step >>>= 1) {
      int candidate = Math.min(passed + step, prefixes.length);
      long boundary = prefixes[candidate - 1];
      // Arithmetic in place of a branch, which would be mispredicted half the time.
      int isPassed = (int) ((boundary - prefix) >> 63);
      if (boundary == prefix) {
        isPassed = compare(boundaries[candidate - 1], key) <= 0 ? -1 : 0;
      }
      passed += (candidate - passed) & isPassed;
    }
    return passed;
  }

  private long prefix(Bytes key) {
    return order == null ? RecordLayout.prefix(key, 0) >>> 1 : 0;
  }

  private int compare(Bytes left, Bytes right) {
    return order == null ? left.compareTo(right) : order.compare(left, right);
  }
}
