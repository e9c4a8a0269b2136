package dev.quarry.gfs.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/**
 * One append, ready to be sent to any chunk, as often as it takes. Closing it releases the blocks.
 *
 * @param length the bytes of data in the blocks
 */
public record Packet(ByteBuf blocks, int length) implements AutoCloseable {
  /** Carries only a request to create, sync or seal. */
  public static final Packet EMPTY = new Packet(Unpooled.EMPTY_BUFFER, 0);

  @Override
  public void close() {
    blocks.release();
  }
}
