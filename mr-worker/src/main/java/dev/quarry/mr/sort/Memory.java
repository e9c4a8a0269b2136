package dev.quarry.mr.sort;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's budget of bytes, and the large arrays that one task leaves for the next, which spares it
 * the zeroing and page faults of new ones. For one thread at a time.
 */
public final class Memory {
  /** An address within an {@link Arena} has 31 bits. */
  private static final long MAX_BUDGET = 1 << 30;

  private final long budget;
  private final Deque<byte[]> pages = new ArrayDeque<>();
  private final Map<Integer, long[]> tablesByLength = new HashMap<>();
  private @Nullable SortIndex index;

  public Memory(long budget) {
    this.budget = Math.min(budget, MAX_BUDGET);
  }

  public long budget() {
    return budget;
  }

  /** Lets go of the arrays kept for reuse. */
  public void trim() {
    pages.clear();
    tablesByLength.clear();
    index = null;
  }

  byte[] takePage() {
    byte[] page = pages.poll();
    return page != null ? page : new byte[Arena.PAGE_SIZE];
  }

  /** Keeps the array for reuse if it is a page. */
  void give(byte[] array) {
    if (array.length == Arena.PAGE_SIZE) {
      pages.push(array);
    }
  }

  /** Returns an array of zeros. */
  long[] takeTable(int length) {
    long[] table = tablesByLength.remove(length);
    if (table == null) {
      return new long[length];
    }
    Arrays.fill(table, 0);
    return table;
  }

  void give(long[] table) {
    tablesByLength.put(table.length, table);
  }

  SortIndex takeIndex() {
    SortIndex taken = index != null ? index : new SortIndex();
    index = null;
    return taken;
  }

  void give(SortIndex unused) {
    unused.clear();
    index = unused;
  }
}
