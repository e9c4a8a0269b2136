package dev.quarry.cli.fs;

import dev.quarry.cli.shell.Progress;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.GfsOutputStream;
import io.netty.buffer.ByteBuf;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Pours local bytes into the cluster. */
final class Streams {
  private static final int BUFFER_BYTES = 256 * Units.KB;

  private Streams() {}

  static FileChannel standardInput() {
    return new FileInputStream(FileDescriptor.in).getChannel();
  }

  static void uploadStandardInput(GfsOutputStream out, String label) throws IOException {
    try (Progress progress = Progress.ofBytes(label, Progress.UNKNOWN)) {
      upload(standardInput(), Long.MAX_VALUE, out, progress);
    }
  }

  /** Closes the stream only if all of the input was read, so that a failure publishes nothing. */
  static void upload(FileChannel in, long expectedBytes, GfsOutputStream out, Progress progress)
      throws IOException {
    int size = (int) Math.max(4 * Units.KB, Math.min(expectedBytes, BUFFER_BYTES));
    ByteBuf pooled = Transport.BUFFERS.directBuffer(size);
    try {
      ByteBuffer buffer = pooled.nioBuffer(0, size);
      while (in.read(buffer.clear()) >= 0) {
        progress.add(out.write(buffer.flip()));
      }
      out.close();
    } finally {
      out.abort();
      pooled.release();
    }
  }
}
