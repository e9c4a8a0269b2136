package dev.quarry.mr.format;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the lines that start within a range. */
final class LineReader extends WindowReader {
  private static final Bytes BYTE_ORDER_MARK = Bytes.of("\ufeff");

  private boolean started;

  /** Begins a byte early, to see whether a line starts just where the range does. */
  LineReader(Storage storage, FileRange range) throws IOException {
    super(storage, range, Math.max(0, range.start() - 1));
  }

  @Override
  public @Nullable Bytes next() throws IOException {
    if (started) {
      return startRecord() ? readLine() : null;
    }
    started = true;
    if (range.start() > 0) {
      skipLine();
      return next();
    }
    return withoutMark(readLine());
  }

  private Bytes readLine() throws IOException {
    int length = findLineFeed(0);
    while (length < 0) {
      int searched = limit - position;
      if (!fill()) {
        record.set(window, position, searched);
        position = limit;
        return record;
      }
      length = findLineFeed(searched);
    }
    int start = position;
    position += length + 1;
    boolean carriageReturn = length > 0 && window[start + length - 1] == '\r';
    return record.set(window, start, carriageReturn ? length - 1 : length);
  }

  /** Passes the line that an earlier range owns, without holding it and not beyond the range. */
  private void skipLine() throws IOException {
    while (startRecord() && fill()) {
      int length = findLineFeed(0);
      if (length >= 0) {
        position += length + 1;
        return;
      }
      position = limit;
    }
  }

  private @Nullable Bytes withoutMark(Bytes line) {
    int mark = BYTE_ORDER_MARK.length();
    if (line.length() < mark || !line.slice(0, mark).equals(BYTE_ORDER_MARK)) {
      return line;
    }
    return range.fileLength() == mark ? null : line.slice(mark, line.length());
  }

  /** Returns how far from the position the next line feed is, looking from {@code skip} on. */
  private int findLineFeed(int skip) {
    int found = record.set(window, position + skip, limit - position - skip).indexOf('\n');
    return found < 0 ? -1 : skip + found;
  }
}
