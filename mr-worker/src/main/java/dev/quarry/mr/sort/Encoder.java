package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.Codec;
import dev.quarry.mr.Codecs;

/** A codec with a scratch buffer of its own. */
public final class Encoder<T> {
  private final Codec<T> codec;
  private final BytesBuilder scratch = new BytesBuilder();

  public Encoder(Codec<T> codec) {
    this.codec = codec;
  }

  /** Returns the encoding, valid until the next call. */
  public Bytes encode(T value) {
    // All the jobs of a warm JVM share this call site, so the commonest codec skips the dispatch.
    return codec == Codecs.BYTES ? (Bytes) value : codec.encode(value, scratch.clear());
  }

  public T decode(Bytes bytes) {
    return codec.decode(bytes);
  }
}
