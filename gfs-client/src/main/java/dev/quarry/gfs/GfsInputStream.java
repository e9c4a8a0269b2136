package dev.quarry.gfs;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import dev.quarry.common.Backoff;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.data.ExtentMap;
import dev.quarry.gfs.data.ExtentReader;
import dev.quarry.gfs.data.Piece;
import dev.quarry.gfs.data.PieceRead;
import dev.quarry.gfs.proto.LocatedExtent;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file, checking every byte against its writer's checksum. The positional reads are
 * thread-safe and leave the position alone. The other methods are for one thread at a time.
 */
public final class GfsInputStream extends InputStream implements ReadableByteChannel {
  private static final int MIN_READ_AHEAD = 64 * Units.KB;
  private static final int MAX_READ_AHEAD = 4 * Units.MB;
  private static final int MAX_READS_AHEAD = 32;

  /** How long a read waits for the master to learn of another replica. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final ExtentMap extents;
  private final ExtentReader reader;
  private final Deque<PieceRead> ahead = new ArrayDeque<>();
  private final byte[] oneByte = new byte[1];
  private @Nullable Piece current;
  private long position;
  private long requestedUpTo;
  private long readSinceSeek;
  private volatile boolean closed;

  GfsInputStream(ExtentMap extents, ExtentReader reader) {
    this.extents = extents;
    this.reader = reader;
  }

  /** The file's length when it was opened or last {@linkplain #refresh refreshed}. */
  public long length() {
    return extents.length();
  }

  /** Takes in what others have appended since, and returns the new length. */
  public long refresh() throws IOException {
    dropReadAhead();
    try {
      return extents.refresh();
    } catch (QuarryException e) {
      throw e.toIoException();
    }
  }

  public long position() {
    return position;
  }

  /** Sets the position. Past the end of the file, reads find nothing. */
  public void seek(long offset) {
    checkArgument(offset >= 0, "negative offset %s", offset);
    if (offset != position) {
      position = offset;
      dropReadAhead();
    }
  }

  @Override
  public long skip(long count) {
    long skipped = Math.max(0, Math.min(count, length() - position));
    seek(position + skipped);
    return skipped;
  }

  @Override
  public int available() {
    return Ints.saturatedCast(Math.max(0, length() - position));
  }

  @Override
  public int read() throws IOException {
    return read(oneByte) < 0 ? -1 : oneByte[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return read(ByteBuffer.wrap(bytes, offset, length));
  }

  /** Fills the target, unless the file ends first. Returns -1 at the end of the file. */
  @Override
  public int read(ByteBuffer target) throws IOException {
    checkOpen();
    long start = position;
    try {
      while (target.hasRemaining() && position < length()) {
        if (current == null) {
          current = nextPiece(target.remaining());
        }
        int before = current.remaining();
        current.drainTo(target);
        position += before - current.remaining();
        if (current.remaining() == 0) {
          current.close();
          current = null;
        }
      }
    } catch (QuarryException e) {
      dropReadAhead();
      throw e.toIoException();
    }
    return position == start && target.hasRemaining() ? -1 : (int) (position - start);
  }

  /** Reads at an offset of the file, as {@link #read(long, ByteBuffer)} does. */
  public int read(long fileOffset, byte[] bytes, int offset, int length) throws IOException {
    return read(fileOffset, ByteBuffer.wrap(bytes, offset, length));
  }

  /** Fills the target from an offset, unless the file ends first. Returns -1 at or past its end. */
  public int read(long fileOffset, ByteBuffer target) throws IOException {
    checkOpen();
    checkArgument(fileOffset >= 0, "negative offset %s", fileOffset);
    long at = fileOffset;
    try {
      while (target.hasRemaining() && at < length()) {
        try (Piece piece = readPatiently(at, Math.min(target.remaining(), length() - at))) {
          at += piece.remaining();
          piece.drainTo(target);
        }
      }
    } catch (QuarryException e) {
      throw e.toIoException();
    }
    return at == fileOffset && target.hasRemaining() ? -1 : (int) (at - fileOffset);
  }

  /** Reads exactly this many bytes at an offset of the file. */
  public void readFully(long fileOffset, byte[] bytes, int offset, int length) throws IOException {
    if (read(fileOffset, bytes, offset, length) < length) {
      throw new EOFException(extents.path() + " ends before offset " + (fileOffset + length));
    }
  }

  @Override
  public long transferTo(OutputStream out) throws IOException {
    long start = position;
    byte[] buffer = new byte[Math.max(1, Math.min(available(), 256 * Units.KB))];
    for (int count = read(buffer); count > 0; count = read(buffer)) {
      out.write(buffer, 0, count);
    }
    return position - start;
  }

  @Override
  public boolean isOpen() {
    return !closed;
  }

  @Override
  public void close() {
    closed = true;
    dropReadAhead();
    reader.close();
  }

  /** Asks for as much ahead as has been read since the last seek, and waits for the first of it. */
  private Piece nextPiece(int wanted) {
    long reach = Math.min(Math.max(MIN_READ_AHEAD, wanted + readSinceSeek), MAX_READ_AHEAD);
    while (requestedUpTo < Math.min(position + reach, length()) && ahead.size() < MAX_READS_AHEAD) {
      LocatedExtent extent = extents.at(requestedUpTo);
      int count =
          reader.pieceLength(extent, requestedUpTo, Math.min(reach, length() - requestedUpTo));
      ahead.add(reader.start(extent, requestedUpTo, count));
      requestedUpTo += count;
    }
    Piece piece;
    try {
      piece = ahead.remove().await();
    } catch (QuarryException e) {
      dropReadAhead();
      extents.forget();
      piece = readPatiently(position, Math.min(reach, length() - position));
      requestedUpTo += piece.remaining();
    }
    readSinceSeek += piece.remaining();
    return piece;
  }

  /** Asks the master again if no replica answers: repair or compaction may have moved the data. */
  private Piece readPatiently(long offset, long wanted) {
    Backoff backoff = null;
    while (true) {
      LocatedExtent extent = extents.at(offset);
      try {
        return reader.start(extent, offset, reader.pieceLength(extent, offset, wanted)).await();
      } catch (QuarryException e) {
        if (e.code() != ErrorCode.DATA_UNAVAILABLE) {
          throw e;
        }
        backoff = backoff == null ? new Backoff(PATIENCE) : backoff;
        backoff.pause(e.during(extents.path()));
        extents.forget();
      }
    }
  }

  private void dropReadAhead() {
    ahead.forEach(PieceRead::close);
    ahead.clear();
    if (current != null) {
      current.close();
      current = null;
    }
    requestedUpTo = position;
    readSinceSeek = 0;
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException(extents.path() + " is closed");
    }
  }
}
