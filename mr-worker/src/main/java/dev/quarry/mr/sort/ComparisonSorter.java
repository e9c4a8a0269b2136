package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.util.Comparator;

/** Merge-sorts index entries by a job's own order of keys. */
final class ComparisonSorter {
  private final Arena arena;
  private final long[] entries;
  private final long[] spare;
  private final Comparator<Bytes> order;
  private final Bytes leftKey = new Bytes();
  private final Bytes rightKey = new Bytes();
  private final Bytes value = new Bytes();

  ComparisonSorter(Arena arena, SortIndex index, Comparator<Bytes> order) {
    this.arena = arena;
    this.entries = index.entries();
    this.spare = index.spare();
    this.order = order;
  }

  void sort(int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(from, middle);
    sort(middle, to);
    System.arraycopy(entries, from, spare, from, middle - from);
    for (int left = from, right = middle, at = from; left < middle; at++) {
      boolean takeLeft = right == to || inOrder(spare[left], entries[right]);
      entries[at] = takeLeft ? spare[left++] : entries[right++];
    }
  }

  private boolean inOrder(long left, long right) {
    arena.read(SortIndex.address(left), leftKey, value);
    arena.read(SortIndex.address(right), rightKey, value);
    return order.compare(leftKey, rightKey) <= 0;
  }
}
