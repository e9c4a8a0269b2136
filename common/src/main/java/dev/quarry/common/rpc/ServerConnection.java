package dev.quarry.common.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Envelope;
import dev.quarry.common.proto.Greeting;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Token;
import dev.quarry.common.settings.Units;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FileRegion;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The server's end of one connection, owned by its event loop. It stops reading while too much of
 * the client's work is unfinished or the client is not taking its replies.
 */
final class ServerConnection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(ServerConnection.class);
  private static final int MAX_OPEN_CALLS = 32_768;
  private static final long MAX_OPEN_BYTES = 32L * Units.MB;

  /** Netty counts a file region as no bytes, but each holds a descriptor until it is sent. */
  private static final int MAX_UNSENT_FILES = 64;

  private final RpcServer server;
  private final Channel channel;
  private final FrameDecoder decoder;
  private final CompletableFuture<Nothing> disconnected = new CompletableFuture<>();
  private @Nullable Handshake handshake;
  private @Nullable Identity caller;
  private int openCalls;
  private long openBytes;
  private int unsentFiles;

  ServerConnection(RpcServer server, Channel channel, FrameDecoder decoder) {
    this.server = server;
    this.channel = channel;
    this.decoder = decoder;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(Units.MB, 4 * Units.MB));
    Runnable dropIfSilent =
        () -> {
          if (caller == null) {
            channel.close();
          }
        };
    context.executor().schedule(dropIfSilent, Handshake.TIMEOUT.toMillis(), MILLISECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Frame frame = (Frame) message;
    try {
      if (caller == null) {
        greet(Handshake.read(frame));
      } else {
        serve(caller, frame);
      }
    } finally {
      frame.body().release();
    }
  }

  private void greet(Greeting greeting) {
    if (handshake == null) {
      int port = ((InetSocketAddress) channel.localAddress()).getPort();
      Token token = server.key().tokenFor(greeting.getClaims());
      handshake = new Handshake(token, port, greeting.getNonce(), Handshake.nonce());
      Handshake.send(
          channel,
          Greeting.newBuilder()
              .setNonce(handshake.serverNonce())
              .setProof(handshake.proof(Handshake.Side.SERVER)));
    } else {
      handshake.check(Handshake.Side.CLIENT, greeting);
      caller = handshake.token().identity();
      decoder.trustPeer();
    }
  }

  private void serve(Identity identity, Frame frame) {
    Envelope envelope = frame.envelope();
    Call call = new Call(identity, envelope.getRequestId(), frame.payload().retain(), disconnected);
    int bytes = frame.body().writerIndex();
    openCalls++;
    openBytes += bytes;
    CompletableFuture<? extends MessageLite> reply;
    try {
      reply = invoke(server.route(envelope.getMethod()), call, frame);
    } catch (IOException | RuntimeException e) {
      reply = failedFuture(e);
    }
    reply.whenComplete(
        (message, thrown) ->
            EventLoops.run(channel, () -> finish(envelope, call, bytes, message, thrown)));
    applyBackPressure();
  }

  private <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> invoke(
      RpcServer.Route<Q, R> route, Call call, Frame frame) throws IOException {
    Method<Q, R> method = route.method();
    route.calls().inc();
    server.admit(call.caller());
    if (!method.access().admits(call.caller())) {
      throw new QuarryException(
          ErrorCode.PERMISSION_DENIED, call.caller().name() + " may not call " + method.name());
    }
    return route.handler().handle(call, frame.message(method.requestParser()));
  }

  private void finish(
      Envelope request,
      Call call,
      int bytes,
      @Nullable MessageLite message,
      @Nullable Throwable thrown) {
    call.payload().release();
    openCalls--;
    openBytes -= bytes;
    if (thrown != null) {
      call.replyPayload().release();
      refuse(request, thrown);
    } else {
      try {
        Envelope envelope = Envelope.newBuilder().setCall(request.getCall()).build();
        Frame.send(channel, envelope, requireNonNull(message), call.replyPayload());
        if (call.replyPayload() instanceof FileRegion) {
          countUntilSent();
        }
      } catch (RuntimeException e) {
        refuse(request, e);
      }
    }
    applyBackPressure();
  }

  private void countUntilSent() {
    unsentFiles++;
    channel
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            sent -> {
              unsentFiles--;
              applyBackPressure();
            });
  }

  private void refuse(Envelope request, Throwable thrown) {
    QuarryException failure = QuarryException.from(thrown);
    server.countFailure(failure.code());
    if (failure.code() == ErrorCode.INTERNAL) {
      LOG.error("{} failed", request.getMethod(), failure);
    }
    Envelope envelope =
        Envelope.newBuilder()
            .setCall(request.getCall())
            .setFailure(Failures.encode(failure))
            .build();
    Frame.send(channel, envelope, Nothing.getDefaultInstance(), Unpooled.EMPTY_BUFFER);
  }

  private void applyBackPressure() {
    boolean room =
        openCalls < MAX_OPEN_CALLS && openBytes < MAX_OPEN_BYTES && unsentFiles < MAX_UNSENT_FILES;
    channel.config().setAutoRead(room && channel.isWritable());
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    applyBackPressure();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    disconnected.complete(Nothing.getDefaultInstance());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
    if (thrown instanceof QuarryException && channel.isActive()) {
      refuse(Envelope.getDefaultInstance(), thrown);
    } else if (!(thrown instanceof IOException) && channel.isActive()) {
      LOG.warn("Closing the connection from {}", channel.remoteAddress(), thrown);
    }
    channel.close();
  }
}
