package dev.quarry.mr;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches byte arrays eight bytes at a time. A match is flagged by the top bit of its byte. */
final class ByteSearch {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = 0x8080808080808080L;

  private ByteSearch() {}

  static long word(byte[] array, int at) {
    return (long) WORD.get(array, at);
  }

  /** Returns where {@code value} first occurs in the range, or -1. */
  static int find(byte[] array, int from, int to, byte value) {
    long pattern = repeat(value);
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long flags = below(word(array, at) ^ pattern, 1);
      if (flags != 0) {
        return at + firstFlagged(flags);
      }
    }
    for (; at < to; at++) {
      if (array[at] == value) {
        return at;
      }
    }
    return -1;
  }

  /** Returns where {@code part} first occurs in the range, or -1. */
  static int find(byte[] array, int from, int to, Bytes part) {
    int length = part.length();
    if (length == 0) {
      return from;
    }
    long first = repeat((byte) part.get(0));
    long last = repeat((byte) part.get(length - 1));
    int lastStart = to - length;
    int lastWord = Math.min(lastStart, array.length - length + 1 - Long.BYTES);
    int at = from;
    for (; at <= lastWord; at += Long.BYTES) {
      long differences = (word(array, at) ^ first) | (word(array, at + length - 1) ^ last);
      for (long flags = below(differences, 1); flags != 0; flags &= flags - 1) {
        int start = at + firstFlagged(flags);
        if (start <= lastStart && occursAt(array, start, part)) {
          return start;
        }
      }
    }
    for (; at <= lastStart; at++) {
      if (occursAt(array, at, part)) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the first ASCII white space at or after {@code from}, or {@code to} if none is. */
  static int findSpace(byte[] array, int from, int to) {
    int at = from;
    while (at < to && at <= array.length - Long.BYTES) {
      long flags = below(word(array, at), ' ' + 1);
      if (flags == 0) {
        at += Long.BYTES;
        continue;
      }
      at += firstFlagged(flags);
      if (isSpace(array[at])) {
        return Math.min(at, to);
      }
      at++;
    }
    while (at < to && !isSpace(array[at])) {
      at++;
    }
    return Math.min(at, to);
  }

  static boolean isSpace(byte value) {
    long spaces = 1L << ' ' | 1 << '\t' | 1 << '\n' | 1 << 0x0b | 1 << '\f' | 1 << '\r';
    return (value & 0xff) <= ' ' && (spaces >>> value & 1) != 0;
  }

  private static boolean occursAt(byte[] array, int at, Bytes part) {
    int length = part.length();
    return Arrays.equals(
        array, at, at + length, part.array(), part.offset(), part.offset() + length);
  }

  /** Flags every byte less than {@code limit}. Flags after the first may be false alarms. */
  private static long below(long word, int limit) {
    return (word - ONES * limit) & ~word & TOPS;
  }

  private static int firstFlagged(long flags) {
    return Long.numberOfTrailingZeros(flags) >>> 3;
  }

  private static long repeat(byte value) {
    return ONES * (value & 0xff);
  }
}
