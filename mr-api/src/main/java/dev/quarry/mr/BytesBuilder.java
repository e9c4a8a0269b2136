package dev.quarry.mr;

import java.util.Arrays;

/** A reusable, growing buffer in which codecs build their encodings. */
public final class BytesBuilder {
  private final Bytes view = new Bytes();
  private byte[] array = new byte[64];
  private int length;

  public BytesBuilder clear() {
    length = 0;
    return this;
  }

  public BytesBuilder append(Bytes bytes) {
    reserve(bytes.length());
    System.arraycopy(bytes.array(), bytes.offset(), array, length, bytes.length());
    length += bytes.length();
    return this;
  }

  /** Appends the low eight bits of {@code value}. */
  public BytesBuilder appendByte(int value) {
    reserve(1);
    array[length++] = (byte) value;
    return this;
  }

  /** Appends eight bytes, the most significant first. */
  public BytesBuilder appendLong(long value) {
    reserve(Long.BYTES);
    for (int shift = Long.SIZE - 8; shift >= 0; shift -= 8) {
      array[length++] = (byte) (value >>> shift);
    }
    return this;
  }

  /** Returns what was appended, valid until this builder next changes. */
  public Bytes view() {
    return view.set(array, 0, length);
  }

  private void reserve(int more) {
    if (more > array.length - length) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(length, more), 2 * array.length));
    }
  }
}
