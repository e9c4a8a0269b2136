package dev.quarry.gfs.wire;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A cursor over checksummed blocks, the one form that a chunk's bytes have in a writer's buffer, on
 * the wire and on disk. {@code docs/formats/chunk.md} gives the layout.
 */
public final class Blocks {
  public static final int HEADER_BYTES = 12;
  public static final int DATA_BYTES = 4096;
  public static final int FULL_BYTES = HEADER_BYTES + DATA_BYTES;

  /** Flag: the block is the last of an append. */
  public static final int LAST = 1;

  /** Flag: the block names the record before it, and is no part of the chunk's bytes. */
  public static final int MARKER = 2;

  /** Flag: the block is empty, and proves that the replica was not cut short. */
  public static final int END = 4;

  // The stored checksum is the writer's CRC xor a mix of the offset. So it guards the offset too,
  // and yet a primary can place a block without computing anew what its writer computed.
  private static final int CHECKSUM_AT = 4;
  private static final int SIZE_AT = 8;
  private static final int FLAGS_AT = 10;

  private final ByteBuffer bytes;
  private final ByteBuffer window;
  private final CRC32C crc = new CRC32C();
  private int at;

  /** Starts at the buffer's position, which must be that of a block. */
  public Blocks(ByteBuffer bytes) {
    this.bytes = bytes.slice();
    this.window = bytes.slice();
  }

  /** The bytes that this much data takes as blocks. */
  public static int encodedSize(int dataBytes) {
    return dataBytes + (dataBytes + DATA_BYTES - 1) / DATA_BYTES * HEADER_BYTES;
  }

  /** The block that follows the last one of a replica of this length. */
  public static ByteBuffer end(long length) {
    ByteBuffer block = ByteBuffer.allocate(HEADER_BYTES);
    Blocks cursor = new Blocks(block);
    cursor.writeHeader(0, END);
    cursor.setOffset(length);
    return block;
  }

  /** Whether the buffer holds the whole of the current block. */
  public boolean hasBlock() {
    int left = bytes.limit() - at;
    return left >= HEADER_BYTES && left >= HEADER_BYTES + size();
  }

  public void next() {
    at += HEADER_BYTES + size();
  }

  /** Where the current block starts, counted from where the cursor started. */
  public int position() {
    return at;
  }

  /** The offset in the chunk of the block's first byte. */
  public long offset() {
    return bytes.getInt(at);
  }

  public void setOffset(long offset) {
    int checksum = bytes.getInt(at + CHECKSUM_AT) ^ mix(offset()) ^ mix(offset);
    bytes.putInt(at, (int) offset).putInt(at + CHECKSUM_AT, checksum);
  }

  /** How many of the chunk's bytes the block holds. */
  public int length() {
    return is(MARKER) ? 0 : size();
  }

  public boolean is(int flag) {
    return (bytes.getShort(at + FLAGS_AT) & flag) != 0;
  }

  public boolean isIntact() {
    return hasBlock() && size() <= DATA_BYTES && bytes.getInt(at + CHECKSUM_AT) == checksum();
  }

  /** Whether this is the marker of that writer's record. */
  public boolean marks(long writer, long sequence) {
    return is(MARKER)
        && size() == 2 * Long.BYTES
        && bytes.getLong(at + HEADER_BYTES) == writer
        && bytes.getLong(at + HEADER_BYTES + Long.BYTES) == sequence;
  }

  /** Copies part of the block's data. */
  public void copyTo(ByteBuffer target, int skip, int count) {
    target.put(target.position(), bytes, at + HEADER_BYTES + skip, count);
    target.position(target.position() + count);
  }

  /** Completes the current block, whose data is already in place. */
  void writeHeader(int size, int flags) {
    bytes.putShort(at + SIZE_AT, (short) size).putShort(at + FLAGS_AT, (short) flags);
    bytes.putInt(at, 0).putInt(at + CHECKSUM_AT, checksum());
  }

  private int size() {
    return bytes.getChar(at + SIZE_AT);
  }

  private int checksum() {
    crc.reset();
    crc.update(window.limit(at + HEADER_BYTES + size()).position(at + SIZE_AT));
    return (int) crc.getValue() ^ mix(offset());
  }

  private static int mix(long offset) {
    return (int) offset * 0x9e3779b1;
  }
}
