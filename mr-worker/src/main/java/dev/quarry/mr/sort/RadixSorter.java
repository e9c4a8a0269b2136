package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts index entries by their keys' unsigned bytes. Entries are sorted by the four key bytes they
 * carry; those that tie are given their next four, and so on, so a record is read only on a tie.
 */
final class RadixSorter {
  private static final int STEP = Integer.BYTES;
  private static final int DIGIT_BITS = 11;
  private static final int MIN_RADIX_SORT = 512;
  private static final int MAX_INSERTION_SORT = 4;

  /** Entries whose keys agree on their first {@code depth} bytes, if padded with zeros. */
  private record Tie(int from, int to, int depth) {}

  private final Arena arena;
  private final long[] entries;
  private final long[] spare;
  private final int[] counts = new int[1 << DIGIT_BITS];
  private final Deque<Tie> ties = new ArrayDeque<>();
  private final Bytes key = new Bytes();
  private final Bytes otherKey = new Bytes();
  private final Bytes value = new Bytes();

  RadixSorter(Arena arena, SortIndex index) {
    this.arena = arena;
    this.entries = index.entries();
    this.spare = index.spare();
  }

  void sort(int from, int to) {
    sortByPrefix(from, to);
    resolveTies(from, to, STEP);
    for (Tie tie = ties.poll(); tie != null; tie = ties.poll()) {
      resolveTies(deepen(tie.from, tie.to, tie.depth), tie.to, tie.depth + STEP);
    }
  }

  /** Sorts the small ties in the range at once, and leaves the large ones for later. */
  private void resolveTies(int from, int to, int depth) {
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      while (end < to && SortIndex.samePrefix(entries[start], entries[end])) {
        end++;
      }
      if (end - start > MAX_INSERTION_SORT) {
        boolean stuck = end - start == to - from;
        ties.push(new Tie(start, end, stuck ? skipCommonPrefix(start, end, depth) : depth));
      } else if (end - start > 1) {
        insertionSort(start, end);
      }
    }
  }

  /**
   * Sorts a tie by its next four bytes. Keys that have no more come first, shortest first, and are
   * then in their final order. Returns where the others start.
   */
  private int deepen(int from, int to, int depth) {
    int ended = from;
    for (int i = from; i < to; i++) {
      int address = SortIndex.address(entries[i]);
      arena.read(address, key, value);
      if (key.length() > depth) {
        entries[i] = SortIndex.entry(RecordLayout.prefix(key, depth), address);
      } else {
        entries[i] = entries[ended];
        entries[ended++] = SortIndex.entry((long) key.length() << Integer.SIZE, address);
      }
    }
    sortByPrefix(from, ended);
    sortByPrefix(ended, to);
    return ended;
  }

  /** Returns how many leading bytes all the keys share, or {@code depth} if that is more. */
  private int skipCommonPrefix(int from, int to, int depth) {
    arena.read(SortIndex.address(entries[from]), otherKey, value);
    int common = otherKey.length();
    for (int i = from + 1; i < to && common > depth; i++) {
      arena.read(SortIndex.address(entries[i]), key, value);
      common = Math.min(common, key.length());
      int mismatch =
          Arrays.mismatch(
              key.array(),
              key.offset(),
              key.offset() + common,
              otherKey.array(),
              otherKey.offset(),
              otherKey.offset() + common);
      common = mismatch < 0 ? common : mismatch;
    }
    return Math.max(common, depth);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long entry = entries[i];
      arena.read(SortIndex.address(entry), key, value);
      int at = i;
      for (; at > from; at--) {
        arena.read(SortIndex.address(entries[at - 1]), otherKey, value);
        if (otherKey.compareTo(key) <= 0) {
          break;
        }
        entries[at] = entries[at - 1];
      }
      entries[at] = entry;
    }
  }

  private void sortByPrefix(int from, int to) {
    if (to - from < MIN_RADIX_SORT) {
      Arrays.sort(entries, from, to);
      return;
    }
    long[] source = entries;
    for (int shift = Integer.SIZE; shift < Long.SIZE; shift += DIGIT_BITS) {
      long[] target = source == entries ? spare : entries;
      if (count(source, from, to, shift)) {
        scatter(source, target, from, to, shift);
        source = target;
      }
    }
    if (source != entries) {
      System.arraycopy(source, from, entries, from, to - from);
    }
  }

  /** Counts the entries by one digit, and returns whether they differ in it. */
  private boolean count(long[] source, int from, int to, int shift) {
    Arrays.fill(counts, 0);
    for (int i = from; i < to; i++) {
      counts[digit(source[i], shift)]++;
    }
    return counts[digit(source[from], shift)] < to - from;
  }

  private void scatter(long[] source, long[] target, int from, int to, int shift) {
    for (int digit = 0, next = from; digit < counts.length; digit++) {
      int count = counts[digit];
      counts[digit] = next;
      next += count;
    }
    for (int i = from; i < to; i++) {
      target[counts[digit(source[i], shift)]++] = source[i];
    }
  }

  private static int digit(long entry, int shift) {
    return (int) ((entry ^ Long.MIN_VALUE) >>> shift) & ((1 << DIGIT_BITS) - 1);
  }
}
