package dev.quarry.gfs.chunkserver;

import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.FileReads;
import dev.quarry.gfs.wire.GfsLimits;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** Follows a replica's blocks from the first, for as long as they are intact and in order. */
final class BlockScan {
  private final BlockIndex index = new BlockIndex();
  private final long limit;
  private final Consumer<Blocks> visitor;
  private long wholeLength;
  private long wholeEnd = BlockIndex.FIRST_POSITION;
  private boolean sawEnd;

  /** Stops with the append that reaches the limit. The visitor must not move the cursor. */
  BlockScan(long limit, Consumer<Blocks> visitor) {
    this.limit = limit;
    this.visitor = visitor;
  }

  BlockScan(long limit) {
    this(limit, block -> {});
  }

  /** Reads on through a local file. */
  BlockScan through(FileChannel file) throws IOException {
    boolean advanced = true;
    while (advanced && !isComplete()) {
      ByteBuf bytes = FileReads.read(file, position(), GfsLimits.PIECE_BYTES);
      try {
        advanced = accept(bytes.nioBuffer()) > 0;
      } finally {
        bytes.release();
      }
    }
    return this;
  }

  /** Takes the file's bytes from {@link #position}, and returns how many of them were good. */
  int accept(ByteBuffer bytes) {
    Blocks blocks = new Blocks(bytes);
    while (!reachedLimit() && blocks.isIntact() && blocks.offset() == index.length()) {
      if (blocks.is(Blocks.END)) {
        sawEnd = index.endPosition() == wholeEnd;
        break;
      }
      boolean last = blocks.is(Blocks.LAST);
      visitor.accept(blocks);
      index.add(blocks);
      if (last) {
        wholeLength = index.length();
        wholeEnd = index.endPosition();
      }
    }
    return blocks.position();
  }

  /** The place in the file that the scan has reached. */
  long position() {
    return index.endPosition();
  }

  /** Whether it has reached the limit, or the block that proves that nothing followed. */
  boolean isComplete() {
    return sawEnd || reachedLimit();
  }

  boolean reachedLimit() {
    return wholeLength >= limit;
  }

  /** Ends the scan, and gives the index of the appends that it found whole. */
  BlockIndex finish() {
    index.cutBack(wholeLength, wholeEnd);
    return index;
  }
}
