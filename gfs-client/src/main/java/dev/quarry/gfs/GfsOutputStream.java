package dev.quarry.gfs;

import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.data.FileWriter;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.PacketBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file from start to end. Nobody sees the file until the first {@link #sync} or {@link
 * #close}. After a failure the stream is aborted. Not thread-safe.
 */
public final class GfsOutputStream extends OutputStream implements WritableByteChannel {
  private static final int FIRST_PACKET_BYTES = 4 * Units.KB;

  private final String path;
  private final FileWriter writer;
  private @Nullable PacketBuilder packet;
  private int expectedPacketBytes = FIRST_PACKET_BYTES;
  private long position;
  private boolean closed;
  private @Nullable QuarryException failure;

  GfsOutputStream(String path, FileWriter writer) {
    this.path = path;
    this.writer = writer;
  }

  /** The number of bytes written so far. */
  public long position() {
    return position;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  /** Writes all of the source. */
  @Override
  public int write(ByteBuffer source) throws IOException {
    checkOpen();
    int count = source.remaining();
    try {
      while (source.hasRemaining()) {
        PacketBuilder open = openPacket(source.remaining());
        open.write(source);
        if (open.isFull()) {
          expectedPacketBytes = GfsLimits.PIECE_BYTES;
          writer.send(takePacket().finish());
        }
      }
    } catch (QuarryException e) {
      throw fail(e);
    }
    position += count;
    return count;
  }

  /** Returns once the file's name and all bytes so far are on disk at every replica. */
  public void sync() throws IOException {
    checkOpen();
    try {
      expectedPacketBytes = FIRST_PACKET_BYTES;
      writer.sync(takePacket().finish());
    } catch (QuarryException e) {
      throw fail(e);
    }
  }

  /** Like {@link #sync}, and ends the file. It throws if an earlier call failed. */
  @Override
  public void close() throws IOException {
    if (!closed || failure != null) {
      finish();
    }
  }

  /** Ends the stream without completing it. A file that was never synced leaves no trace. */
  public void abort() {
    if (!closed) {
      closed = true;
      takePacket().close();
      writer.abort();
    }
  }

  @Override
  public boolean isOpen() {
    return !closed;
  }

  WriteReply finish() throws IOException {
    checkOpen();
    try {
      WriteReply reply = writer.close(takePacket());
      closed = true;
      return reply;
    } catch (QuarryException e) {
      throw fail(e);
    }
  }

  private PacketBuilder openPacket(int coming) {
    if (packet == null) {
      int limit = writer.packetLimit();
      packet = new PacketBuilder(Math.min(Math.max(coming, expectedPacketBytes), limit), limit);
    }
    return packet;
  }

  private PacketBuilder takePacket() {
    PacketBuilder taken = packet == null ? new PacketBuilder(0, GfsLimits.PIECE_BYTES) : packet;
    packet = null;
    return taken;
  }

  private void checkOpen() throws IOException {
    if (failure != null) {
      throw failure.toIoException();
    } else if (closed) {
      throw new IOException(path + " is closed");
    }
  }

  private IOException fail(QuarryException cause) {
    failure = cause.getMessage().contains(path) ? cause : cause.during(path);
    abort();
    return failure.toIoException();
  }
}
