package dev.quarry.gfs.wire;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Finds a chunk's bytes in a replica's file. While all blocks are full, as a stream's are, that is
 * arithmetic. After the first short block it takes one entry for each 4 KiB. Thread-safe.
 */
public final class BlockIndex {
  /** Where the first block is, behind the file's header. */
  public static final int FIRST_POSITION = 16;

  /** A stretch of the file that starts with a block. An inexact one may hold bytes to spare. */
  public record Span(long position, int bytes, boolean exact) {}

  private int length;
  private int endPosition = FIRST_POSITION;
  private int fullBlocks;

  /** Entry i is the position of the block that holds byte {@code (fullBlocks + i) * 4096}. */
  private int[] positions = new int[0];

  /** Reads what {@link #encode} wrote. */
  public static BlockIndex decode(ByteBuffer encoded) {
    BlockIndex index = new BlockIndex();
    index.length = encoded.getInt();
    index.endPosition = encoded.getInt();
    index.fullBlocks = encoded.getInt();
    index.positions = new int[index.entries()];
    encoded.asIntBuffer().get(index.positions);
    return index;
  }

  public synchronized ByteBuffer encode() {
    ByteBuffer encoded = ByteBuffer.allocate((3 + entries()) * Integer.BYTES);
    encoded.putInt(length).putInt(endPosition).putInt(fullBlocks);
    encoded.asIntBuffer().put(positions, 0, entries());
    return encoded.clear();
  }

  /** Adds the cursor's block, which must be the next in the file. */
  public synchronized void add(Blocks block) {
    int before = entries();
    int start = block.position();
    boolean regular = endPosition == positionOfFull(fullBlocks);
    length += block.length();
    if (regular && block.length() == Blocks.DATA_BYTES) {
      fullBlocks++;
    } else if (entries() > before) {
      if (before == positions.length) {
        positions = Arrays.copyOf(positions, Math.max(1, 2 * before));
      }
      positions[before] = endPosition;
    }
    block.next();
    endPosition += block.position() - start;
  }

  /** Forgets all that was added since the index had this length and end. */
  public synchronized void cutBack(long earlierLength, long earlierEndPosition) {
    length = (int) earlierLength;
    endPosition = (int) earlierEndPosition;
    fullBlocks = Math.min(fullBlocks, length / Blocks.DATA_BYTES);
  }

  /** The bytes of data in the indexed blocks. */
  public synchronized long length() {
    return length;
  }

  /** The position behind the last block. */
  public synchronized long endPosition() {
    return endPosition;
  }

  /** Where to read for these bytes of the chunk, of which there must be at least one. */
  public synchronized Span span(long offset, int count) {
    if (offset + count > length) {
      throw new QuarryException(
          ErrorCode.CORRUPT, "the replica ends at " + length + ", before " + (offset + count));
    }
    int first = (int) (offset / Blocks.DATA_BYTES);
    int after = (int) ((offset + count + Blocks.DATA_BYTES - 1) / Blocks.DATA_BYTES);
    int start = first < fullBlocks ? positionOfFull(first) : positions[first - fullBlocks];
    if (after <= fullBlocks) {
      return new Span(start, positionOfFull(after) - start, true);
    }
    int end =
        after - fullBlocks < entries()
            ? Math.min(positions[after - fullBlocks] + Blocks.FULL_BYTES, endPosition)
            : endPosition;
    return new Span(start, end - start, false);
  }

  /** Roughly the heap that the index takes. */
  public synchronized int weight() {
    return 64 + positions.length * Integer.BYTES;
  }

  private int entries() {
    return (length + Blocks.DATA_BYTES - 1) / Blocks.DATA_BYTES - fullBlocks;
  }

  private static int positionOfFull(int block) {
    return FIRST_POSITION + block * Blocks.FULL_BYTES;
  }
}
