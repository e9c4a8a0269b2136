package dev.quarry.common.rpc;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;

/** Netty's threads and sockets, on epoll where its library loads. */
final class EventLoops {
  // Half the cores: the threads that make and handle the calls need the others.
  private static final int THREADS =
      Math.min(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), 16);
  private static final int WRITES_PER_FLUSH = 64;

  private EventLoops() {}

  static EventLoopGroup newGroup(String name) {
    return new MultiThreadIoEventLoopGroup(
        THREADS,
        new DefaultThreadFactory(name, true),
        Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  static SocketChannel newSocket() {
    return Epoll.isAvailable() ? new EpollSocketChannel() : new NioSocketChannel();
  }

  static ServerSocketChannel newServerSocket() {
    return Epoll.isAvailable() ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  /** Sets up what both ends of a connection have in common. */
  static void prepare(Channel channel, FrameDecoder decoder, ChannelInboundHandlerAdapter end) {
    channel.config().setAllocator(Transport.BUFFERS);
    channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
    channel.pipeline().addLast(new FlushConsolidationHandler(WRITES_PER_FLUSH, true), decoder, end);
  }

  /** Runs the work on the channel's thread: at once, if that is this thread. */
  static void run(Channel channel, Runnable work) {
    if (channel.eventLoop().inEventLoop()) {
      work.run();
    } else {
      channel.eventLoop().execute(work);
    }
  }
}
