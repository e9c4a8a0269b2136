package dev.quarry.mr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view of part of a byte array, ordered by unsigned bytes.
 *
 * <p>The engine and the formats reuse one view for many records, so a view that you are handed is
 * valid only until the next record. Keep a {@link #copy()} instead.
 */
public final class Bytes implements Comparable<Bytes> {
  private static final byte[] EMPTY = {};

  private byte[] array = EMPTY;
  private int offset;
  private int length;

  /** Makes an empty view. */
  public Bytes() {}

  /** Returns a view of the whole array, without copying it. */
  public static Bytes of(byte[] array) {
    return new Bytes().set(array, 0, array.length);
  }

  /** Returns the text in UTF-8. */
  public static Bytes of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** Points this view at other bytes, which must lie within the array, and returns it. */
  public Bytes set(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  /** Returns the byte at the index, from 0 to 255. */
  public int get(int index) {
    return array[offset + Objects.checkIndex(index, length)] & 0xff;
  }

  /** Returns a view of the bytes from {@code from} up to, not including, {@code to}. */
  public Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return new Bytes().set(array, offset + from, to - from);
  }

  /** Returns the index of the first byte equal to {@code value}, or -1. */
  public int indexOf(int value) {
    int found = ByteSearch.find(array, offset, offset + length, (byte) value);
    return found < 0 ? -1 : found - offset;
  }

  /** Returns the index at which {@code part} first occurs, or -1. */
  public int indexOf(Bytes part) {
    int found = ByteSearch.find(array, offset, offset + length, part);
    return found < 0 ? -1 : found - offset;
  }

  /** Returns the runs of bytes between ASCII white space, as one reused view. */
  public Iterable<Bytes> words() {
    return () -> new Words(array, offset, offset + length);
  }

  /** Returns the same bytes in an array of their own. */
  public Bytes copy() {
    return of(toArray());
  }

  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Bytes other
        && Arrays.equals(
            array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  /** Depends on the bytes alone, and is the same in every process. */
  @Override
  public int hashCode() {
    long hash = length;
    int at = offset;
    int end = offset + length;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ ByteSearch.word(array, at));
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = tail << 8 | (array[at] & 0xff);
    }
    return (int) mix(mix(hash) ^ tail);
  }

  /** Decodes the bytes as UTF-8. */
  @Override
  public String toString() {
    return new String(array, offset, length, UTF_8);
  }

  private static long mix(long value) {
    long product = value * 0x9e3779b97f4a7c15L;
    return product ^ (product >>> 32);
  }
}
