package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Holds records in memory until they are written out, sorted within each partition. */
final class SortBuffer implements AutoCloseable {
  /** Records are touched this many at a time before they are copied, so cache misses overlap. */
  private static final int GATHER_BATCH = 32;

  private final Memory memory;
  private final long budget;
  private final Arena arena;
  private final SortIndex index;
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();

  @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the touching loads.
  private int touched;

  SortBuffer(Memory memory, long budget) {
    this.memory = memory;
    this.budget = budget;
    this.arena = new Arena(memory);
    this.index = memory.takeIndex();
  }

  /** Adds a record, and returns whether there is room for another. */
  boolean add(int partition, Bytes key, Bytes value) {
    if (index.isFull()) {
      index.grow();
    }
    index.add(SortIndex.entry(RecordLayout.prefix(key, 0), arena.add(key, value)), partition);
    return arena.bytes() + index.bytes() < budget;
  }

  boolean isEmpty() {
    return index.size() == 0;
  }

  /** Writes one run per partition and empties the buffer. A null order is that of bytes. */
  void drainTo(RunFileWriter out, int partitions, @Nullable Comparator<Bytes> order)
      throws IOException {
    int[] starts = index.groupByPartition(partitions);
    RadixSorter byBytes = new RadixSorter(arena, index);
    for (int partition = 0; partition < partitions; partition++) {
      int from = starts[partition];
      int to = starts[partition + 1];
      if (order == null) {
        byBytes.sort(from, to);
      } else {
        new ComparisonSorter(arena, index, order).sort(from, to);
      }
      for (int batch = from; batch < to; batch += GATHER_BATCH) {
        gather(out, batch, Math.min(to, batch + GATHER_BATCH));
      }
      out.endRun();
    }
    index.clear();
    arena.clear();
  }

  private void gather(RunFileWriter out, int from, int to) throws IOException {
    long[] entries = index.entries();
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += arena.touch(SortIndex.address(entries[i]));
    }
    touched = sum;
    for (int i = from; i < to; i++) {
      arena.read(SortIndex.address(entries[i]), key, value);
      out.add(key, value);
    }
  }

  @Override
  public void close() {
    arena.clear();
    memory.give(index);
  }
}
