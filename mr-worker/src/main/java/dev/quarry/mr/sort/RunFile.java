package dev.quarry.mr.sort;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/** The header and index of a file of sorted runs. The layout is in docs/formats/shuffle.md. */
public final class RunFile {
  static final int BLOCK_HEADER = 2 * Integer.BYTES;

  private static final int MAGIC = 0x5152554e; // "QRUN"
  private static final int VERSION = 1;
  private static final int HEADER = 3 * Integer.BYTES;
  private static final int ENTRY = 2 * Long.BYTES + Integer.BYTES;

  private RunFile() {}

  /** Looks a run up in the file's index. */
  public static Run locate(Path file, int run) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer header = read(channel, ByteBuffer.allocate(HEADER), 0);
      if (header.getInt(0) != MAGIC || header.getInt(4) != VERSION) {
        throw new IOException(file + " is not a run file of version " + VERSION);
      }
      if (run < 0 || run >= header.getInt(8)) {
        throw new IOException(file + " has no run " + run);
      }
      ByteBuffer entry = read(channel, ByteBuffer.allocate(ENTRY), dataStart(run));
      if (entry.getInt(2 * Long.BYTES) != checksum(entry.array(), 0, 2 * Long.BYTES)) {
        throw new IOException("the index of " + file + " is corrupt");
      }
      return new Run(file, entry.getLong(0), entry.getLong(Long.BYTES));
    }
  }

  /** Fills the buffer from the file's bytes at {@code position}, and returns it. */
  public static ByteBuffer read(FileChannel channel, ByteBuffer buffer, long position)
      throws IOException {
    for (long at = position; buffer.hasRemaining(); ) {
      int count = channel.read(buffer, at);
      if (count < 0) {
        throw new EOFException("the file ends early, at " + at);
      }
      at += count;
    }
    return buffer;
  }

  static int dataStart(int runs) {
    return HEADER + runs * ENTRY;
  }

  static ByteBuffer encodeIndex(List<Run> runs) {
    ByteBuffer index = ByteBuffer.allocate(dataStart(runs.size()));
    index.putInt(MAGIC).putInt(VERSION).putInt(runs.size());
    for (Run run : runs) {
      int start = index.position();
      index.putLong(run.offset()).putLong(run.length());
      index.putInt(checksum(index.array(), start, 2 * Long.BYTES));
    }
    return index.flip();
  }

  static int checksum(byte[] array, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(array, offset, length);
    return (int) crc.getValue();
  }
}
