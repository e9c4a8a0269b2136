package dev.quarry.mr;

import java.io.Closeable;
import java.io.IOException;

/** The output of one attempt at one task. Closing it without {@link #finish} discards it. */
public interface RecordWriter<K, V> extends Emitter<K, V>, Closeable {
  /** Makes the output durable, and returns a short receipt by which the committer finds it. */
  Bytes finish() throws IOException;
}
