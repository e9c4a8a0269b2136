package dev.quarry.mr.format;

import com.google.common.primitives.Longs;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads records through a sliding window on a file, which grows to hold the longest of them. */
abstract class WindowReader implements RecordReader<Bytes> {
  private static final int WINDOW = 128 * Units.KB;
  private static final int MAX_WINDOW = (int) Units.GB;

  /** How far past its range's end a reader first looks for the end of the last record. */
  private static final int OVERRUN = 4 * Units.KB;

  final FileRange range;
  final Bytes record = new Bytes();

  // The window's unread bytes lie from position to limit.
  byte[] window = new byte[WINDOW];
  int position;
  int limit;

  private final InputStream in;
  private long windowOffset;
  private long recordOffset;

  WindowReader(Storage storage, FileRange range, long offset) throws IOException {
    this.range = range;
    this.in = storage.open(range.path(), range.fileId(), offset);
    this.windowOffset = offset;
    this.recordOffset = offset;
  }

  /** Notes that a record starts at the position, and returns whether it belongs to the range. */
  final boolean startRecord() {
    long offset = windowOffset + position;
    if (offset >= range.end()) {
      return false;
    }
    recordOffset = offset;
    return true;
  }

  /** Reads more, moving the unread bytes to the window's start. Returns false at the file's end. */
  final boolean fill() throws IOException {
    long next = windowOffset + limit;
    if (next >= range.fileLength()) {
      return false;
    }
    slide();
    long wanted = Math.max(range.end() - next, 0) + Math.max(OVERRUN, limit);
    int room = Math.min(window.length - limit, WINDOW);
    int count = in.read(window, limit, (int) Longs.min(room, wanted, range.fileLength() - next));
    if (count < 0) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED, range.path() + " was cut short while the job ran");
    }
    limit += count;
    return true;
  }

  @Override
  public final String position() {
    return range.path() + " at offset " + recordOffset;
  }

  @Override
  public final void close() throws IOException {
    in.close();
  }

  private void slide() {
    if (position > 0) {
      System.arraycopy(window, position, window, 0, limit - position);
      windowOffset += position;
      limit -= position;
      position = 0;
    } else if (limit == MAX_WINDOW) {
      throw new QuarryException(ErrorCode.LIMIT_EXCEEDED, "a record may have at most 1GB");
    } else if (limit == window.length) {
      window = Arrays.copyOf(window, 2 * limit);
    }
  }
}
