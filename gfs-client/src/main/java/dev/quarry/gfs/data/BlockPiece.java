package dev.quarry.gfs.data;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.wire.Blocks;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/** Bytes that came from a replica, still in their blocks. */
final class BlockPiece implements Piece {
  private final ByteBuf buffer;
  private final Blocks blocks;
  private final long end;
  private long offset;

  private BlockPiece(ByteBuf buffer, long offset, long end) {
    this.buffer = buffer;
    this.blocks = new Blocks(buffer.nioBuffer());
    this.offset = offset;
    this.end = end;
  }

  /** Takes over the buffer, and throws unless its blocks hold the range intact. */
  static BlockPiece verify(ByteBuf buffer, long offset, int length) {
    Blocks blocks = new Blocks(buffer.nioBuffer());
    long expected = blocks.hasBlock() ? Math.min(blocks.offset(), offset) : offset;
    while (expected < offset + length) {
      if (!blocks.isIntact() || blocks.offset() != expected) {
        buffer.release();
        throw new QuarryException(ErrorCode.CORRUPT, "damage near offset " + expected);
      }
      expected += blocks.length();
      blocks.next();
    }
    return new BlockPiece(buffer, offset, offset + length);
  }

  @Override
  public int remaining() {
    return (int) (end - offset);
  }

  @Override
  public void drainTo(ByteBuffer target) {
    while (offset < end && target.hasRemaining()) {
      int skip = (int) (offset - blocks.offset());
      int count = Math.min(Math.min(blocks.length() - skip, remaining()), target.remaining());
      if (count <= 0) {
        blocks.next();
      } else {
        blocks.copyTo(target, skip, count);
        offset += count;
      }
    }
  }

  @Override
  public void close() {
    buffer.release();
  }
}
