package dev.quarry.common.rpc;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.proto.RequestId;
import dev.quarry.common.security.Identity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultFileRegion;
import io.netty.util.ReferenceCounted;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;

/** A request while it is being served. */
public final class Call {
  private final Identity caller;
  private final RequestId requestId;
  private final ByteBuf payload;
  private final CompletableFuture<Nothing> disconnected;
  private volatile ReferenceCounted replyPayload = Unpooled.EMPTY_BUFFER;

  Call(
      Identity caller,
      RequestId requestId,
      ByteBuf payload,
      CompletableFuture<Nothing> disconnected) {
    this.caller = caller;
    this.requestId = requestId;
    this.payload = payload;
    this.disconnected = disconnected;
  }

  public Identity caller() {
    return caller;
  }

  /** Set for methods that take effect once. */
  public RequestId requestId() {
    return requestId;
  }

  /** The request's payload. It is released when the handler's future completes. */
  public ByteBuf payload() {
    return payload;
  }

  /** Completes when the connection closes. All calls on one connection share this future. */
  public CompletableFuture<Nothing> disconnected() {
    return disconnected;
  }

  /** Sends these bytes with the reply, and releases them. */
  public void attach(ByteBuf bytes) {
    replyPayload = bytes;
  }

  /** Sends part of a file with the reply, straight from the page cache, and closes the file. */
  public void attach(FileChannel file, long position, int length) {
    replyPayload = new DefaultFileRegion(file, position, length);
  }

  ReferenceCounted replyPayload() {
    return replyPayload;
  }
}
