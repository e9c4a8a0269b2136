package dev.quarry.common.rpc;

import io.netty.buffer.ByteBuf;

/** A reply with its payload, which may be empty. Closing it releases the payload. */
public record Reply<R>(R message, ByteBuf payload) implements AutoCloseable {
  @Override
  public void close() {
    payload.release();
  }
}
