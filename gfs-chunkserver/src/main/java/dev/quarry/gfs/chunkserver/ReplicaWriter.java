package dev.quarry.gfs.chunkserver;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.DurableFiles;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes blocks to a new replica's file. One thread may sync while another writes. */
final class ReplicaWriter implements AutoCloseable {
  // Syncing is cheaper where the file does not grow, so many small appends get zeros laid ahead.
  private static final int SMALL_WRITE_BYTES = 32 * Units.KB;
  private static final int SMALL_WRITES_BEFORE_ZEROS = 8;
  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(4 * Units.KB);
  private static final int ZEROS_AHEAD = 256 * Units.KB;

  /** How far a replica had come: its bytes of data, and the position behind their blocks. */
  record Mark(long length, long endPosition) {
    static final Mark EMPTY = new Mark(0, BlockIndex.FIRST_POSITION);
  }

  private final Disk disk;
  private final ReplicaName name;
  private final BlockIndex index = new BlockIndex();
  private volatile @Nullable FileChannel file;
  private volatile boolean nameIsDurable;
  private boolean closed;
  private long zeroedUpTo;
  private int smallWrites;

  /** Does no I/O: the file is created by the first write. */
  ReplicaWriter(Disk disk, ReplicaName name) {
    this.disk = disk;
    this.name = name;
  }

  /** Covers what has been written, and what is being written. */
  BlockIndex index() {
    return index;
  }

  /** Appends blocks that have been checked, with an end block that the next write replaces. */
  synchronized Mark write(List<ByteBuffer> appends) throws IOException {
    FileChannel channel = file();
    long start = index.endPosition();
    ByteBuffer[] buffers = new ByteBuffer[appends.size() + 1];
    for (int i = 0; i < appends.size(); i++) {
      buffers[i] = appends.get(i);
      for (Blocks blocks = new Blocks(buffers[i]); blocks.hasBlock(); ) {
        index.add(blocks);
      }
    }
    buffers[appends.size()] = Blocks.end(index.length());
    ReplicaFormat.write(channel, start, buffers);
    long end = index.endPosition() + Blocks.HEADER_BYTES;
    smallWrites = end - start < SMALL_WRITE_BYTES ? smallWrites + 1 : 0;
    if (smallWrites >= SMALL_WRITES_BEFORE_ZEROS && end > zeroedUpTo) {
      // In small writes: Linux caches a large one in large pages, and would sync those whole.
      for (zeroedUpTo = end; zeroedUpTo < end + ZEROS_AHEAD; ) {
        zeroedUpTo += channel.write(ZEROS.duplicate(), zeroedUpTo);
      }
    }
    return new Mark(index.length(), index.endPosition());
  }

  /** Makes the writes that have returned durable, and with them the file's name. */
  void sync() throws IOException {
    requireNonNull(file).force(false);
    if (!nameIsDurable) {
      DurableFiles.syncFolder(requireNonNull(disk.path(name).getParent()));
      nameIsDurable = true;
    }
  }

  /** Drops all that came after the mark, and writes the footer. */
  synchronized void finishAt(Mark mark) throws IOException {
    index.cutBack(mark.length(), mark.endPosition());
    ReplicaFormat.writeFooter(file(), index);
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    FileChannel channel = file;
    if (channel != null) {
      channel.close();
    }
  }

  private FileChannel file() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    FileChannel channel = file;
    if (channel == null) {
      channel = disk.create(name);
      file = channel;
      ReplicaFormat.write(channel, 0, ReplicaFormat.header(name.chunk()));
    }
    return channel;
  }
}
