package dev.quarry.common.rpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.quarry.common.security.Token;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoopGroup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A client's connections to the nodes of one cluster, all made with one token. Thread-safe. */
public final class Transport implements AutoCloseable {
  /** Where payloads come from. Buffers of up to 1MB are pooled. */
  public static final ByteBufAllocator BUFFERS = ByteBufAllocator.DEFAULT;

  private final Token token;
  private final EventLoopGroup loops = EventLoops.newGroup("rpc");
  private final Map<String, Map<String, Endpoint>> lanes = new ConcurrentHashMap<>();

  public Transport(Token token) {
    this.token = token;
  }

  public Token token() {
    return token;
  }

  /** The connection for small calls to {@code host:port}. */
  public Endpoint endpoint(String address) {
    return endpoint(address, "control");
  }

  /** A connection of its own for each lane, so that bulk data in one does not hold up another. */
  public Endpoint endpoint(String address, String lane) {
    return lanes
        .computeIfAbsent(lane, name -> new ConcurrentHashMap<>())
        .computeIfAbsent(address, to -> new Endpoint(loops, to, token));
  }

  EventLoopGroup loops() {
    return loops;
  }

  /** Fails the calls that are under way. It does not wait for the threads to end. */
  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, SECONDS);
  }
}
