package dev.quarry.gfs.wire;

import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.ByteString;
import dev.quarry.common.rpc.Transport;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/** Gathers the bytes of one append as {@link Blocks}. Finish it or close it. */
public final class PacketBuilder implements AutoCloseable {
  private static final int MARKER_BYTES = 2 * Long.BYTES;

  private final ByteBuf buffer;
  private final int limit;
  private int length;

  /** Reserves room for the expected bytes, and grows if need be until it holds the limit. */
  public PacketBuilder(int expected, int limit) {
    this.limit = limit;
    this.buffer = Transport.BUFFERS.directBuffer(Blocks.encodedSize(expected));
  }

  /** One record, followed by the marker by which its writer can find it again. */
  public static Packet record(ByteBuffer data, long writer, long sequence) {
    int length = data.remaining();
    PacketBuilder packet = new PacketBuilder(length + Blocks.HEADER_BYTES + MARKER_BYTES, length);
    packet.write(data);
    packet.buffer.writeZero(Blocks.HEADER_BYTES).writeLong(writer).writeLong(sequence);
    packet.writeHeaders(0).writeHeader(MARKER_BYTES, Blocks.MARKER | Blocks.LAST);
    return new Packet(packet.buffer, length);
  }

  /** Takes as much of the source as fits. */
  public void write(ByteBuffer source) {
    int count = Math.min(source.remaining(), limit - length);
    int start = buffer.writerIndex();
    int added = Blocks.encodedSize(length + count) - start;
    if (added > buffer.writableBytes()) {
      buffer.capacity(Math.min(Math.max(start + added, 4 * start), Blocks.encodedSize(limit)));
    }
    ByteBuffer target = buffer.internalNioBuffer(start, added);
    int at = target.position();
    while (count > 0) {
      int used = length % Blocks.DATA_BYTES;
      int step = Math.min(count, Blocks.DATA_BYTES - used);
      at += used == 0 ? Blocks.HEADER_BYTES : 0;
      target.put(at, source, source.position(), step);
      source.position(source.position() + step);
      at += step;
      length += step;
      count -= step;
    }
    buffer.writerIndex(start + added);
  }

  public int length() {
    return length;
  }

  public boolean isFull() {
    return length == limit;
  }

  /** The data of a packet that has at most one block. */
  public ByteString onlyBlock() {
    checkState(length <= Blocks.DATA_BYTES);
    return length == 0
        ? ByteString.EMPTY
        : ByteString.copyFrom(buffer.nioBuffer(Blocks.HEADER_BYTES, length));
  }

  /** Computes the checksums. The packet takes over the buffer. */
  public Packet finish() {
    writeHeaders(Blocks.LAST);
    return new Packet(buffer, length);
  }

  @Override
  public void close() {
    buffer.release();
  }

  private Blocks writeHeaders(int lastFlags) {
    Blocks blocks = new Blocks(buffer.nioBuffer());
    for (int left = length; left > 0; left -= Blocks.DATA_BYTES) {
      blocks.writeHeader(
          Math.min(left, Blocks.DATA_BYTES), left <= Blocks.DATA_BYTES ? lastFlags : 0);
      blocks.next();
    }
    return blocks;
  }
}
