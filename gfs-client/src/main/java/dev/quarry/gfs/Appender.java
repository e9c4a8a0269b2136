package dev.quarry.gfs;

import dev.quarry.gfs.data.RecordWriter;
import java.nio.ByteBuffer;

/**
 * Appends records to a file that any number of clients may be appending to. Each record lands whole
 * and exactly once, with nothing added around it. Thread-safe, and it needs no closing.
 */
public final class Appender {
  private final RecordWriter writer;

  Appender(RecordWriter writer) {
    this.writer = writer;
  }

  public void append(byte[] record) {
    append(ByteBuffer.wrap(record));
  }

  /**
   * Returns once the record, of up to 16 MB, is on disk at every replica. If it throws, the record
   * was not appended, unless the code is {@link dev.quarry.common.ErrorCode#OUTCOME_UNKNOWN}.
   */
  public void append(ByteBuffer record) {
    writer.append(record);
  }
}
