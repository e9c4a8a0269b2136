package dev.quarry.common.rpc;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import com.google.common.net.HostAndPort;
import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Serves the methods of all of a node's roles on one port, to authenticated callers alone. */
public final class RpcServer implements AutoCloseable {
  /** Serves one method. It is called on a network thread, which it must not block. */
  @FunctionalInterface
  public interface Handler<Q, R> {
    CompletableFuture<R> handle(Call call, Q request) throws IOException;
  }

  record Route<Q extends MessageLite, R extends MessageLite>(
      Method<Q, R> method, Handler<Q, R> handler, Counter calls) {}

  private final ClusterKey key;
  private final MetricRegistry metrics;
  private final Map<String, Route<?, ?>> routes = new ConcurrentHashMap<>();
  private final ChannelGroup channels;
  private final Channel listener;
  private volatile Consumer<Identity> admission = caller -> {};

  /**
   * Takes the port, which may be 0 for any, but accepts no connection until {@link #start}. It runs
   * on the transport's threads, so that a request can be passed on with no hand-off.
   */
  public RpcServer(
      InetSocketAddress address, Transport transport, ClusterKey key, MetricRegistry metrics) {
    if (address.isUnresolved() || !address.getAddress().isLoopbackAddress()) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED,
          address.getHostString()
              + " is not a loopback address, and calls between nodes are not encrypted");
    }
    this.key = key;
    this.metrics = metrics;
    EventLoopGroup loops = transport.loops();
    channels = new DefaultChannelGroup(loops.next(), true);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channelFactory((ChannelFactory<ServerChannel>) EventLoops::newServerSocket)
            .option(ChannelOption.SO_REUSEADDR, true)
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channels.add(channel);
                    FrameDecoder decoder = new FrameDecoder();
                    EventLoops.prepare(
                        channel, decoder, new ServerConnection(RpcServer.this, channel, decoder));
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw QuarryException.from(bound.cause()).during("cannot listen on " + address);
    }
    listener = bound.channel();
    channels.add(listener);
  }

  public <Q extends MessageLite, R extends MessageLite> void serve(
      Method<Q, R> method, Handler<Q, R> handler) {
    String name = "rpc." + method.name();
    Route<Q, R> route = new Route<>(method, handler, metrics.counter(name + ".calls"));
    checkState(routes.putIfAbsent(method.name(), route) == null, "%s is served twice", name);
  }

  /** Sets a quick check, made before each call, that throws for callers to be turned away. */
  public void setAdmission(Consumer<Identity> check) {
    admission = check;
  }

  /** Begins to accept connections. Call it once all methods are served. */
  public void start() {
    listener.config().setAutoRead(true);
  }

  /** The bound {@code host:port}. */
  public String address() {
    InetSocketAddress bound = (InetSocketAddress) listener.localAddress();
    return HostAndPort.fromParts(bound.getHostString(), bound.getPort()).toString();
  }

  @Override
  public void close() {
    channels.close().awaitUninterruptibly(1, SECONDS);
  }

  ClusterKey key() {
    return key;
  }

  /** Checked for each call, because a connection can outlive its token. */
  void admit(Identity caller) {
    if (caller.hasExpired(System.currentTimeMillis())) {
      throw new QuarryException(ErrorCode.UNAUTHENTICATED, "the token has expired");
    }
    admission.accept(caller);
  }

  void countFailure(ErrorCode code) {
    metrics.counter("rpc.failures." + code).inc();
  }

  Route<?, ?> route(String method) {
    Route<?, ?> route = routes.get(method);
    if (route == null) {
      throw new QuarryException(ErrorCode.UNSUPPORTED, "this node does not serve " + method);
    }
    return route;
  }
}
