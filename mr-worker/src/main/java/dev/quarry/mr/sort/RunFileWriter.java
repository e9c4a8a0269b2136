package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Writes a file of sorted runs. It is never synced: what a crash loses is computed again. */
final class RunFileWriter implements RecordSink, Closeable {
  private final Path file;
  private final FileChannel channel;
  private final Memory memory;
  private final byte[] page;
  private final List<Run> runs = new ArrayList<>();
  private long written;
  private long runStart;
  private long digest;

  // The page holds finished blocks up to blockStart, then the open block up to used.
  private int blockStart;
  private int used = RunFile.BLOCK_HEADER;

  RunFileWriter(Path file, int runCount, Memory memory) throws IOException {
    this.file = file;
    this.channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    this.memory = memory;
    this.page = memory.takePage();
    this.written = RunFile.dataStart(runCount);
    this.runStart = written;
  }

  @Override
  public void add(Bytes key, Bytes value) throws IOException {
    int size = RecordLayout.size(key, value);
    if (size > capacity() - used) {
      flush();
      if (size > capacity() - used) {
        addLong(key, value, size);
        return;
      }
    }
    used = RecordLayout.write(page, used, key, value);
  }

  /** Ends the current run. Later records belong to the next. */
  void endRun() throws IOException {
    endBlock();
    long end = written + blockStart;
    runs.add(new Run(file, runStart, end - runStart));
    digest = (digest + end) * 0x9e3779b97f4a7c15L;
    runStart = end;
  }

  /** Writes the index, and returns the runs. */
  List<Run> finish() throws IOException {
    flush();
    ByteBuffer index = RunFile.encodeIndex(runs);
    while (index.hasRemaining()) {
      channel.write(index, index.position());
    }
    return runs;
  }

  /** A hash of everything written. */
  long digest() {
    return digest;
  }

  @Override
  public void close() throws IOException {
    memory.give(page);
    channel.close();
  }

  /** Leaves room for a reader to take in the next block's header along with this block. */
  private int capacity() {
    return page.length - RunFile.BLOCK_HEADER;
  }

  private void addLong(Bytes key, Bytes value, int size) throws IOException {
    byte[] block = new byte[RunFile.BLOCK_HEADER + size];
    RecordLayout.write(block, RunFile.BLOCK_HEADER, key, value);
    seal(block, 0, size);
    write(block, block.length);
  }

  private void endBlock() {
    int length = used - blockStart - RunFile.BLOCK_HEADER;
    if (length > 0) {
      seal(page, blockStart, length);
      blockStart = used;
      used += RunFile.BLOCK_HEADER;
    }
  }

  private void seal(byte[] array, int start, int length) {
    int checksum = RunFile.checksum(array, start + RunFile.BLOCK_HEADER, length);
    ByteBuffer.wrap(array).putInt(start, length).putInt(start + Integer.BYTES, checksum);
    digest = (Long.rotateLeft(digest, 31) + checksum) * 0x9e3779b97f4a7c15L;
  }

  private void flush() throws IOException {
    endBlock();
    write(page, blockStart);
    blockStart = 0;
    used = RunFile.BLOCK_HEADER;
  }

  /** Writes a page at a time, as the JDK keeps a native buffer as large as the largest write. */
  private void write(byte[] array, int length) throws IOException {
    for (int at = 0; at < length; ) {
      ByteBuffer piece = ByteBuffer.wrap(array, at, Math.min(page.length, length - at));
      int count = channel.write(piece, written);
      at += count;
      written += count;
    }
  }
}
