package dev.quarry.common.rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Envelope;
import dev.quarry.common.proto.Greeting;
import dev.quarry.common.proto.RequestId;
import dev.quarry.common.security.Token;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The client's end of one connection, owned by its event loop. Once broken, it stays broken. */
final class ClientConnection extends ChannelInboundHandlerAdapter {
  private static final long SWEEP_MILLIS = 100;

  /** A call from the moment it is made until its reply. It owns the payload until that is sent. */
  record Pending<R extends MessageLite>(
      Method<?, R> method,
      MessageLite request,
      @Nullable RequestId requestId,
      ByteBuf payload,
      long deadlineNanos,
      CompletableFuture<Reply<R>> result) {

    void complete(Frame frame) {
      Reply<R> reply = new Reply<>(frame.message(method.replyParser()), frame.payload().retain());
      if (!result.complete(reply)) {
        reply.close();
      }
    }
  }

  private final String address;
  private final Token token;
  private final Channel channel = EventLoops.newSocket();
  private final FrameDecoder decoder = new FrameDecoder();
  private final ByteString nonce = Handshake.nonce();
  private final Map<Long, Pending<?>> awaited = new HashMap<>();
  private final Map<Long, Pending<?>> unsent = new LinkedHashMap<>();
  private long lastCall;
  private boolean authenticated;
  private boolean sweeping;
  private volatile @Nullable QuarryException broken;

  private ClientConnection(String address, Token token) {
    this.address = address;
    this.token = token;
  }

  static ClientConnection open(EventLoopGroup loops, String address, Token token) {
    HostAndPort parts = HostAndPort.fromString(address);
    InetSocketAddress remote = new InetSocketAddress(parts.getHost(), parts.getPort());
    ClientConnection connection = new ClientConnection(address, token);
    Channel channel = connection.channel;
    EventLoops.prepare(channel, connection.decoder, connection);
    channel.config().setConnectTimeoutMillis((int) Handshake.TIMEOUT.toMillis());
    loops.register(channel);
    channel
        .connect(remote)
        .addListener(
            connected -> {
              if (!connected.isSuccess()) {
                connection.fail(connection.unreachable("does not answer", connected.cause()));
              }
            });
    return connection;
  }

  boolean isBroken() {
    return broken != null;
  }

  void submit(Pending<?> pending) {
    // Queued even on the loop's own thread, or it could overtake calls from other threads.
    channel.eventLoop().execute(() -> enqueue(pending));
  }

  private void enqueue(Pending<?> pending) {
    QuarryException failure = broken;
    if (failure != null) {
      pending.payload().release();
      pending.result().completeExceptionally(failure);
      return;
    }
    awaited.put(++lastCall, pending);
    if (authenticated) {
      send(lastCall, pending);
    } else {
      unsent.put(lastCall, pending);
    }
    sweepLater();
  }

  private void send(long call, Pending<?> pending) {
    Envelope.Builder envelope =
        Envelope.newBuilder().setCall(call).setMethod(pending.method().name());
    if (pending.requestId() != null) {
      envelope.setRequestId(pending.requestId());
    }
    try {
      Frame.send(channel, envelope.build(), pending.request(), pending.payload());
    } catch (QuarryException e) {
      awaited.remove(call);
      pending.result().completeExceptionally(e);
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    Handshake.send(channel, Greeting.newBuilder().setClaims(token.claims()).setNonce(nonce));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Frame frame = (Frame) message;
    try {
      Envelope envelope = frame.envelope();
      if (envelope.hasFailure() && envelope.getCall() == 0) {
        throw Failures.decode(envelope.getFailure());
      } else if (authenticated) {
        complete(envelope, frame);
      } else {
        authenticate(Handshake.read(frame));
      }
    } finally {
      frame.body().release();
    }
  }

  private void authenticate(Greeting greeting) {
    int port = HostAndPort.fromString(address).getPort();
    Handshake handshake = new Handshake(token, port, nonce, greeting.getNonce());
    handshake.check(Handshake.Side.SERVER, greeting);
    Handshake.send(channel, Greeting.newBuilder().setProof(handshake.proof(Handshake.Side.CLIENT)));
    decoder.trustPeer();
    authenticated = true;
    Map<Long, Pending<?>> queued = new LinkedHashMap<>(unsent);
    unsent.clear();
    queued.forEach(this::send);
  }

  private void complete(Envelope envelope, Frame frame) {
    Pending<?> pending = awaited.get(envelope.getCall());
    if (pending == null) {
      return; // its deadline has passed
    }
    if (envelope.hasFailure()) {
      pending.result().completeExceptionally(Failures.decode(envelope.getFailure()));
    } else {
      pending.complete(frame);
    }
    awaited.remove(envelope.getCall());
  }

  /** One timer for all deadlines is much cheaper than a timer for each call. */
  private void sweepLater() {
    if (!sweeping && !awaited.isEmpty()) {
      sweeping = true;
      channel.eventLoop().schedule(this::sweep, SWEEP_MILLIS, MILLISECONDS);
    }
  }

  private void sweep() {
    sweeping = false;
    long now = System.nanoTime();
    List<Pending<?>> late = new ArrayList<>();
    awaited.values().removeIf(call -> now - call.deadlineNanos() >= 0 && late.add(call));
    if (!late.isEmpty()) {
      QuarryException timeout =
          new QuarryException(ErrorCode.TIMEOUT, address + " did not answer in time");
      // A peer that takes no bytes would otherwise make the requests to it pile up here.
      if (!authenticated || !channel.isWritable()) {
        fail(timeout);
      }
      late.forEach(call -> call.result().completeExceptionally(timeout));
    }
    sweepLater();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(unreachable("closed the connection", null));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
    fail(thrown instanceof QuarryException e ? e : unreachable("broke the connection", thrown));
  }

  private QuarryException unreachable(String what, @Nullable Throwable cause) {
    return new QuarryException(ErrorCode.UNREACHABLE, address + " " + what, cause);
  }

  private void fail(QuarryException failure) {
    if (broken == null) {
      broken = failure;
      channel.close();
      unsent.values().forEach(call -> call.payload().release());
      unsent.clear();
      List<Pending<?>> calls = List.copyOf(awaited.values());
      awaited.clear();
      calls.forEach(call -> call.result().completeExceptionally(failure));
    }
  }
}
