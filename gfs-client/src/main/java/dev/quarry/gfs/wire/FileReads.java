package dev.quarry.gfs.wire;

import dev.quarry.common.rpc.Transport;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** Reads a stretch of a replica's file. */
public final class FileReads {
  private FileReads() {}

  /** The bytes at the position, which the caller releases. They are fewer if the file ends. */
  public static ByteBuf read(FileChannel file, long position, int bytes) throws IOException {
    ByteBuf buffer = Transport.BUFFERS.directBuffer(bytes, bytes);
    try {
      int count = 0;
      while (count >= 0 && buffer.isWritable()) {
        count = buffer.writeBytes(file, position + buffer.writerIndex(), buffer.writableBytes());
      }
      return buffer;
    } catch (IOException e) {
      buffer.release();
      throw e;
    }
  }
}
