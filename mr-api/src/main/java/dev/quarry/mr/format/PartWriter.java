package dev.quarry.mr.format;

import dev.quarry.common.settings.Units;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.OutputFolder;
import dev.quarry.mr.RecordWriter;
import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;

/** Buffers the bytes of one part of a folder. */
abstract class PartWriter<K, V> implements RecordWriter<K, V> {
  private final byte[] buffer = new byte[64 * Units.KB];
  private final OutputFolder.Part part;
  private final LongAdder written;
  private int used;

  PartWriter(String folder, JobContext context) {
    this.part = context.storage().outputFolder(folder, context).createPart();
    this.written = context.counter("output.bytes");
  }

  final void write(Bytes bytes) throws IOException {
    int length = bytes.length();
    if (length > buffer.length - used) {
      flush();
      if (length > buffer.length) {
        part.write(bytes.array(), bytes.offset(), length);
        written.add(length);
        return;
      }
    }
    System.arraycopy(bytes.array(), bytes.offset(), buffer, used, length);
    used += length;
  }

  final void write(char ascii) throws IOException {
    if (used == buffer.length) {
      flush();
    }
    buffer[used++] = (byte) ascii;
  }

  @Override
  public final Bytes finish() throws IOException {
    flush();
    return part.finish();
  }

  @Override
  public final void close() throws IOException {
    part.close();
  }

  private void flush() throws IOException {
    part.write(buffer, 0, used);
    written.add(used);
    used = 0;
  }
}
