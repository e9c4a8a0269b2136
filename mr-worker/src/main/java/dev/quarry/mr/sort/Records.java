package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.Closeable;
import java.io.IOException;

/** A cursor over serialised pairs. */
public interface Records extends Closeable {
  /** Moves to the next pair, or returns false at the end. */
  boolean next() throws IOException;

  /** The current key, valid until {@link #next}. */
  Bytes key();

  /** The current value, valid until {@link #next}. */
  Bytes value();
}
