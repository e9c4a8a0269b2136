package dev.quarry.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered by unsigned bytes. */
public final class Key implements Comparable<Key> {
  public static final Key EMPTY = new Key(new byte[0]);

  private final byte[] bytes;
  private int hash;

  /** Takes ownership of the array. */
  Key(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Eight big-endian bytes for each number, so that keys sort as the unsigned numbers do. */
  public static Key of(long... numbers) {
    ByteBuffer buffer = ByteBuffer.allocate(numbers.length * Long.BYTES);
    for (long number : numbers) {
      buffer.putLong(number);
    }
    return new Key(buffer.array());
  }

  public static Key of(String text) {
    return new Key(text.getBytes(UTF_8));
  }

  public Key plus(long number) {
    return plus(Longs.toByteArray(number));
  }

  /** Appends UTF-8 with no length or terminator, so text belongs at the end of a key. */
  public Key plus(String text) {
    return plus(text.getBytes(UTF_8));
  }

  public Key plus(byte[] suffix) {
    byte[] joined = Arrays.copyOf(bytes, bytes.length + suffix.length);
    System.arraycopy(suffix, 0, joined, bytes.length, suffix.length);
    return new Key(joined);
  }

  /** The smallest key greater than this one: where a scan resumes. */
  public Key successor() {
    return new Key(Arrays.copyOf(bytes, bytes.length + 1));
  }

  /** The number that starts at a byte offset. */
  public long longAt(int offset) {
    return ByteBuffer.wrap(bytes).getLong(offset);
  }

  /** The text from a byte offset to the end. */
  public String stringFrom(int offset) {
    return new String(bytes, offset, bytes.length - offset, UTF_8);
  }

  /** A copy of the bytes from an offset to the end. */
  public byte[] bytesFrom(int offset) {
    return Arrays.copyOfRange(bytes, offset, bytes.length);
  }

  public int length() {
    return bytes.length;
  }

  /** The smallest key beyond all that start with this one, which must have a byte below 0xff. */
  Key prefixEnd() {
    int last = bytes.length - 1;
    while (bytes[last] == -1) {
      last--;
    }
    byte[] end = Arrays.copyOf(bytes, last + 1);
    end[last]++;
    return new Key(end);
  }

  /** The bytes themselves, which must not be changed. */
  byte[] array() {
    return bytes;
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    int result = hash;
    if (result == 0) {
      // FNV-1a. Arrays.hashCode gives the same value to many consecutive big-endian ids.
      result = 0x811c9dc5;
      for (byte next : bytes) {
        result = (result ^ (next & 0xff)) * 0x01000193;
      }
      hash = result;
    }
    return result;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }
}
