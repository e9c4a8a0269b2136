package dev.quarry.gfs.data;

import java.nio.ByteBuffer;

/** Bytes of a file that have passed their checksums, handed out from first to last. */
public interface Piece extends AutoCloseable {
  int remaining();

  /** Moves as many bytes as fit into the target. */
  void drainTo(ByteBuffer target);

  @Override
  void close();
}
