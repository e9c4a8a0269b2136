package dev.quarry.mr.sort;

import java.util.Arrays;

/** One entry per buffered record, and its partition. */
final class SortIndex {
  /** An entry, its partition, and its place in the spare array. */
  private static final int BYTES_PER_ENTRY = 2 * Long.BYTES + Integer.BYTES;

  private long[] entries = new long[1024];
  private int[] partitions = new int[1024];
  private long[] spare = {};
  private int size;

  /** Returns an entry that sorts, as a signed long, by four bytes of key and then by address. */
  static long entry(long keyPrefix, int address) {
    return ((keyPrefix ^ Long.MIN_VALUE) & 0xffffffff00000000L) | address;
  }

  static int address(long entry) {
    return (int) entry;
  }

  static boolean samePrefix(long left, long right) {
    return (left ^ right) >>> Integer.SIZE == 0;
  }

  void add(long entry, int partition) {
    entries[size] = entry;
    partitions[size++] = partition;
  }

  boolean isFull() {
    return size == entries.length;
  }

  /** Doubles the capacity. */
  void grow() {
    spare = new long[0];
    entries = Arrays.copyOf(entries, 2 * size);
    partitions = Arrays.copyOf(partitions, 2 * size);
  }

  /** What a new index would take with one entry more, so that reuse never moves a spill. */
  long bytes() {
    return (long) BYTES_PER_ENTRY * Integer.highestOneBit(2 * size + 1);
  }

  int size() {
    return size;
  }

  /** Orders the entries by partition, and returns where each starts and where the last ends. */
  int[] groupByPartition(int count) {
    if (spare.length < entries.length) {
      spare = new long[entries.length];
    }
    int[] starts = new int[count + 1];
    for (int i = 0; i < size; i++) {
      starts[partitions[i] + 1]++;
    }
    for (int partition = 0; partition < count; partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] next = starts.clone();
    long[] grouped = spare;
    for (int i = 0; i < size; i++) {
      grouped[next[partitions[i]]++] = entries[i];
    }
    spare = entries;
    entries = grouped;
    return starts;
  }

  long[] entries() {
    return entries;
  }

  /** Room for a sort to work in, as long as {@link #entries} once those are grouped. */
  long[] spare() {
    return spare;
  }

  void clear() {
    size = 0;
  }
}
