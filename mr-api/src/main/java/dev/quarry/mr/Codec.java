package dev.quarry.mr;

/**
 * Turns keys or values into bytes and back. Keys are sorted and grouped by their encodings, so a
 * key's codec must give equal keys equal bytes, and should preserve their order.
 *
 * @see Codecs
 */
public interface Codec<T> {
  /** Returns the encoding, which may be built in {@code scratch}. That arrives empty. */
  Bytes encode(T value, BytesBuilder scratch);

  /** Returns the value, which may share the bytes it is given. */
  T decode(Bytes bytes);
}
