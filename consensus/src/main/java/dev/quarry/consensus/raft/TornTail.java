package dev.quarry.consensus.raft;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts a half-written last entry off the Raft log, which Ratis would refuse to start with.
 *
 * <p>Segments are filled with zeros ahead of use. So a damaged entry that still has an untouched
 * sector, and no whole entry after it, was never synced and never acknowledged. Any other damage
 * may hide an acknowledged entry and is left for Ratis to refuse.
 */
final class TornTail {
  private static final Logger LOG = LoggerFactory.getLogger(TornTail.class);
  private static final int HEADER_BYTES = "RaftLog1".length();
  private static final int SECTOR_BYTES = 512;

  /** Every entry begins with its term, which is field 1. */
  private static final byte FIRST_TAG = 8;

  private final byte[] log;

  private TornTail(byte[] log) {
    this.log = log;
  }

  static void repair(Path logFolder) throws IOException {
    try (DirectoryStream<Path> open = Files.newDirectoryStream(logFolder, "log_inprogress_*")) {
      for (Path segment : open) {
        OptionalInt tear = new TornTail(Files.readAllBytes(segment)).find();
        if (tear.isPresent()) {
          LOG.warn("Dropping a half-written entry at byte {} of {}", tear.getAsInt(), segment);
          try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
            file.truncate(tear.getAsInt()).force(true);
          }
        }
      }
    }
  }

  private OptionalInt find() {
    int start = HEADER_BYTES;
    while (isWholeEntry(start)) {
      start = claimedEnd(start);
    }
    boolean torn =
        !isZero(start, log.length)
            && hasUntouchedSector(start)
            && IntStream.range(start + 1, log.length).noneMatch(this::isWholeEntry);
    return torn ? OptionalInt.of(start) : OptionalInt.empty();
  }

  private boolean hasUntouchedSector(int start) {
    int end = Math.max(claimedEnd(start), start + 2);
    for (int from = start; from < end; ) {
      int to = (from / SECTOR_BYTES + 1) * SECTOR_BYTES;
      if (isZero(from, Math.min(to, log.length))) {
        return true;
      }
      from = to;
    }
    return false;
  }

  /** An entry is a varint length, that many bytes, and the CRC32C of both. */
  private boolean isWholeEntry(int start) {
    int end = claimedEnd(start);
    if (end == start) {
      return false;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(log, start, end - Integer.BYTES - start);
    return ByteBuffer.wrap(log).getInt(end - Integer.BYTES) == (int) checksum.getValue();
  }

  /** Where the entry says that it ends, or its start if it cannot be an entry. */
  private int claimedEnd(int start) {
    if (start >= log.length || log[start] == 0) {
      return start;
    }
    try {
      CodedInputStream in = CodedInputStream.newInstance(log, start, log.length - start);
      long length = Integer.toUnsignedLong(in.readRawVarint32());
      long end = start + in.getTotalBytesRead() + length + Integer.BYTES;
      return end <= log.length && in.readRawByte() == FIRST_TAG ? (int) end : start;
    } catch (IOException notAVarint) {
      return start;
    }
  }

  private boolean isZero(int from, int to) {
    return IntStream.range(from, to).allMatch(i -> log[i] == 0);
  }
}
