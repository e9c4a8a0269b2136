package dev.quarry.common.rpc;

import dev.quarry.common.settings.Units;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into {@link Frame}s. Netty's stock decoder gathers a large frame by
 * copying; this one lends the frame's own buffer to the socket, so that the kernel fills it.
 */
final class FrameDecoder extends ChannelInboundHandlerAdapter {
  /** All that a peer can make us hold before it has proved who it is. */
  private static final int HANDSHAKE_BYTES = 16 * Units.KB;

  private final ByteBuf prefix = Unpooled.wrappedBuffer(new byte[Frame.PREFIX_BYTES]).clear();
  private int maxBytes = HANDSHAKE_BYTES;
  private @Nullable Frame partial;
  private @Nullable ByteBuf lent;

  /** Lifts the limit on frames to its full size. */
  void trustPeer() {
    maxBytes = Frame.MAX_BYTES;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    context.channel().config().setRecvByteBufAllocator(new LendingAllocator());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (partial != null) {
      partial.body().release();
      partial = null;
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // only the very buffer that was lent is filled in place
  public void channelRead(ChannelHandlerContext context, Object received) {
    ByteBuf in = (ByteBuf) received;
    try {
      if (in == lent && partial != null) {
        partial.body().writerIndex(partial.body().writerIndex() + in.readableBytes());
        passOnIfWhole(context, partial);
        return;
      }
      while (in.isReadable() && context.channel().isActive()) {
        decode(context, in);
      }
    } finally {
      lent = null;
      in.release();
    }
  }

  private void decode(ChannelHandlerContext context, ByteBuf in) {
    if (partial == null) {
      fill(prefix, in);
      if (prefix.isWritable()) {
        return;
      }
      long size = prefix.getUnsignedInt(0) + prefix.getUnsignedInt(4) + prefix.getUnsignedInt(8);
      if (size > maxBytes) {
        throw Frame.tooLarge(size, maxBytes);
      }
      int bytes = (int) size;
      ByteBuf body =
          in.isReadable(bytes)
              ? in.readRetainedSlice(bytes)
              : context.alloc().directBuffer(bytes, bytes);
      partial = new Frame(body, prefix.getInt(0), prefix.getInt(4));
      prefix.clear();
    }
    fill(partial.body(), in);
    passOnIfWhole(context, partial);
  }

  private static void fill(ByteBuf target, ByteBuf in) {
    int bytes = Math.min(target.writableBytes(), in.readableBytes());
    if (bytes > 0) {
      target.writeBytes(in, bytes);
    }
  }

  private void passOnIfWhole(ChannelHandlerContext context, Frame frame) {
    if (!frame.body().isWritable()) {
      partial = null;
      context.fireChannelRead(frame);
    }
  }

  private final class LendingAllocator extends AdaptiveRecvByteBufAllocator {
    LendingAllocator() {
      super(512, 2 * Units.KB, 64 * Units.KB);
    }

    @Override
    @SuppressWarnings("deprecation") // Netty still declares the method with the older Handle type
    public Handle newHandle() {
      return new LendingHandle((ExtendedHandle) super.newHandle());
    }
  }

  private final class LendingHandle extends RecvByteBufAllocator.DelegatingHandle
      implements RecvByteBufAllocator.ExtendedHandle {
    private final RecvByteBufAllocator.ExtendedHandle usual;

    LendingHandle(RecvByteBufAllocator.ExtendedHandle usual) {
      super(usual);
      this.usual = usual;
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator allocator) {
      if (partial == null) {
        return usual.allocate(allocator);
      }
      ByteBuf body = partial.body();
      lent = body.retainedSlice(body.writerIndex(), body.writableBytes()).clear();
      return lent;
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
      return usual.continueReading(maybeMoreData);
    }
  }
}
