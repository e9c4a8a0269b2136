package dev.quarry.mr;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the records of a split. */
public interface RecordReader<I> extends Closeable {
  /** Returns the next record, valid until the next call, or null at the end. */
  @Nullable I next() throws IOException;

  /** Says where the latest record came from, such as {@code /in/a.txt at offset 70}. */
  String position();
}
