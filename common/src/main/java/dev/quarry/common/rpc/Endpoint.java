package dev.quarry.common.rpc;

import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.RequestId;
import dev.quarry.common.security.Token;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one server, made when it is first needed and again after it breaks. Calls from
 * one thread arrive in order. Futures complete on a network thread, which must not be blocked.
 */
public final class Endpoint {
  private final EventLoopGroup loops;
  private final String address;
  private final Token token;
  private @Nullable ClientConnection connection;

  Endpoint(EventLoopGroup loops, String address, Token token) {
    this.loops = loops;
    this.address = address;
    this.token = token;
  }

  /** Calls a method whose request and reply have no payload. */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Method<Q, R> method, Q request) {
    return send(method, request, Unpooled.EMPTY_BUFFER);
  }

  /** Calls a method whose request has a payload, and releases that. */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> send(
      Method<Q, R> method, Q request, ByteBuf payload) {
    return submit(method, request, null, payload, method.timeout()).thenApply(Endpoint::messageOf);
  }

  /**
   * Calls a method whose reply has a payload. The caller closes the reply, or cancels the future
   * before there is one.
   */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<Reply<R>> fetch(
      Method<Q, R> method, Q request) {
    return submit(method, request, null, Unpooled.EMPTY_BUFFER, method.timeout());
  }

  static <R> R messageOf(Reply<R> reply) {
    try (reply) {
      return reply.message();
    }
  }

  <Q extends MessageLite, R extends MessageLite> CompletableFuture<Reply<R>> submit(
      Method<Q, R> method, Q request, @Nullable RequestId id, ByteBuf payload, Duration timeout) {
    CompletableFuture<Reply<R>> result = new CompletableFuture<>();
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      connection()
          .submit(new ClientConnection.Pending<>(method, request, id, payload, deadline, result));
    } catch (RejectedExecutionException e) {
      payload.release();
      result.completeExceptionally(
          new QuarryException(ErrorCode.CANCELLED, "the client is closed", e));
    }
    return result;
  }

  private synchronized ClientConnection connection() {
    if (loops.isShuttingDown()) {
      throw new RejectedExecutionException();
    }
    if (connection == null || connection.isBroken()) {
      connection = ClientConnection.open(loops, address, token);
    }
    return connection;
  }
}
