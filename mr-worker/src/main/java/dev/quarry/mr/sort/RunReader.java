package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Reads one run, checking each block against its checksum. */
final class RunReader implements Records {
  private final Run run;
  private final Memory memory;
  private final byte[] page;
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();
  private @Nullable FileChannel channel;
  private long consumed;

  // The block's records lie up to limit, followed by the next block's header if there is one.
  private byte[] block;
  private int position;
  private int limit;

  RunReader(Run run, Memory memory) {
    this.run = run;
    this.memory = memory;
    this.page = memory.takePage();
    this.block = page;
  }

  @Override
  public boolean next() throws IOException {
    if (position == limit && !nextBlock()) {
      return false;
    }
    position = RecordLayout.read(block, position, key, value);
    return true;
  }

  @Override
  public Bytes key() {
    return key;
  }

  @Override
  public Bytes value() {
    return value;
  }

  @Override
  public void close() throws IOException {
    memory.give(page);
    if (channel != null) {
      channel.close();
    }
  }

  private boolean nextBlock() throws UnreadableRunException {
    if (consumed == run.length()) {
      return false;
    }
    try {
      if (channel == null) {
        channel = FileChannel.open(run.file());
        fill(channel, RunFile.BLOCK_HEADER);
      }
      readBlock(channel);
      return true;
    } catch (IOException e) {
      throw new UnreadableRunException(run, e);
    }
  }

  private void readBlock(FileChannel source) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(block);
    int length = header.getInt(limit);
    int checksum = header.getInt(limit + Integer.BYTES);
    long remaining = run.length() - consumed;
    if (length <= 0 || length > remaining) {
      throw new IOException("a block's length is corrupt");
    }
    int wanted = Math.toIntExact(Math.min((long) length + RunFile.BLOCK_HEADER, remaining));
    block = wanted <= page.length ? page : new byte[wanted];
    fill(source, wanted);
    if (RunFile.checksum(block, 0, length) != checksum) {
      throw new IOException("a block does not match its checksum");
    }
    position = 0;
    limit = length;
  }

  private void fill(FileChannel source, int length) throws IOException {
    for (int at = 0; at < length; at += page.length) {
      ByteBuffer piece = ByteBuffer.wrap(block, at, Math.min(page.length, length - at));
      RunFile.read(source, piece, run.offset() + consumed + at);
    }
    consumed += length;
  }
}
