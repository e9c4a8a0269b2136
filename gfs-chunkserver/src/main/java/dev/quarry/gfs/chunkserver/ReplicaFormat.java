package dev.quarry.gfs.chunkserver;

import dev.quarry.common.settings.Units;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.FileReads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds the blocks in a replica's file. {@code docs/formats/chunk.md} gives the layout.
 */
final class ReplicaFormat {
  private static final int MAGIC = 0x5143484b; // "QCHK"
  private static final int VERSION = 1;
  private static final int TRAILER_BYTES = 2 * Integer.BYTES;
  private static final int MAX_INDEX_BYTES = 128 * Units.KB;

  private ReplicaFormat() {}

  static ByteBuffer header(long chunk) {
    ByteBuffer header = ByteBuffer.allocate(BlockIndex.FIRST_POSITION);
    return header.putInt(MAGIC).putInt(VERSION).putLong(chunk).flip();
  }

  static boolean hasHeader(FileChannel file, long chunk) throws IOException {
    return read(file, 0, BlockIndex.FIRST_POSITION).equals(header(chunk));
  }

  /** Ends the file behind the indexed blocks. The footer only saves a scan, so needs no sync. */
  static void writeFooter(FileChannel file, BlockIndex index) throws IOException {
    ByteBuffer encoded = index.encode();
    ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES);
    trailer.putInt(encoded.remaining()).putInt(checksum(encoded)).flip();
    write(file, index.endPosition(), Blocks.end(index.length()), encoded, trailer);
    file.truncate(file.position());
  }

  /** The index in the footer, or null if there is no intact one. */
  static @Nullable BlockIndex readFooter(FileChannel file) throws IOException {
    long trailerAt = file.size() - TRAILER_BYTES;
    if (trailerAt < BlockIndex.FIRST_POSITION) {
      return null;
    }
    ByteBuffer trailer = read(file, trailerAt, TRAILER_BYTES);
    int size = trailer.getInt();
    if (size <= 0 || size > Math.min(trailerAt, MAX_INDEX_BYTES)) {
      return null;
    }
    ByteBuffer encoded = read(file, trailerAt - size, size);
    return checksum(encoded) == trailer.getInt() ? BlockIndex.decode(encoded) : null;
  }

  /** Writes all of the buffers, of which the last must not be empty. */
  static void write(FileChannel file, long position, ByteBuffer... buffers) throws IOException {
    file.position(position);
    while (buffers[buffers.length - 1].hasRemaining()) {
      file.write(buffers);
    }
  }

  private static ByteBuffer read(FileChannel file, long position, int size) throws IOException {
    ByteBuf bytes = FileReads.read(file, position, size);
    try {
      return ByteBuffer.wrap(ByteBufUtil.getBytes(bytes));
    } finally {
      bytes.release();
    }
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }
}
