package dev.quarry.gfs.data;

import java.nio.ByteBuffer;

/** Bytes that came from the master. */
record InlinePiece(ByteBuffer bytes) implements Piece {
  @Override
  public int remaining() {
    return bytes.remaining();
  }

  @Override
  public void drainTo(ByteBuffer target) {
    int count = Math.min(bytes.remaining(), target.remaining());
    target.put(bytes.slice(bytes.position(), count));
    bytes.position(bytes.position() + count);
  }

  @Override
  public void close() {}
}
