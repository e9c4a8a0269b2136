package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A pair in memory and on disk: the key's length and the value's as varints, then their bytes. */
final class RecordLayout {
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private RecordLayout() {}

  static int size(Bytes key, Bytes value) {
    int lengths = varintSize(key.length()) + varintSize(value.length());
    return Math.addExact(Math.addExact(key.length(), value.length()), lengths);
  }

  /** Writes a record, and returns where it ends. */
  static int write(byte[] array, int at, Bytes key, Bytes value) {
    int keyAt = writeVarint(array, writeVarint(array, at, key.length()), value.length());
    System.arraycopy(key.array(), key.offset(), array, keyAt, key.length());
    int valueAt = keyAt + key.length();
    System.arraycopy(value.array(), value.offset(), array, valueAt, value.length());
    return valueAt + value.length();
  }

  /** Points the two views at a record, and returns where it ends. */
  static int read(byte[] array, int at, Bytes key, Bytes value) {
    int keyLength = array[at];
    int valueLength = array[at + 1];
    int keyAt = at + 2;
    if ((keyLength | valueLength) < 0) {
      keyLength = readVarint(array, at);
      valueLength = readVarint(array, at + varintSize(keyLength));
      keyAt = at + varintSize(keyLength) + varintSize(valueLength);
    }
    key.set(array, keyAt, keyLength);
    value.set(array, keyAt + keyLength, valueLength);
    return keyAt + keyLength + valueLength;
  }

  /** Returns eight bytes of the key from {@code depth} on, big-endian, padded with zeros. */
  static long prefix(Bytes key, int depth) {
    byte[] array = key.array();
    int at = key.offset() + depth;
    int count = Math.min(key.length() - depth, Long.BYTES);
    if (count > 0 && at <= array.length - Long.BYTES) {
      return (long) BIG_ENDIAN.get(array, at) & (-1L << (Long.SIZE - 8 * count));
    }
    long prefix = 0;
    for (int i = 0; i < count; i++) {
      prefix |= (array[at + i] & 0xffL) << (Long.SIZE - 8 - 8 * i);
    }
    return prefix;
  }

  private static int varintSize(int value) {
    return value < 0x80 ? 1 : (Integer.SIZE + 6 - Integer.numberOfLeadingZeros(value)) / 7;
  }

  private static int writeVarint(byte[] array, int start, int value) {
    int at = start;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      array[at++] = (byte) (rest | 0x80);
    }
    array[at] = (byte) rest;
    return at + 1;
  }

  private static int readVarint(byte[] array, int start) {
    int value = 0;
    for (int at = start, shift = 0; ; at++, shift += 7) {
      value |= (array[at] & 0x7f) << shift;
      if (array[at] >= 0) {
        return value;
      }
    }
  }
}
