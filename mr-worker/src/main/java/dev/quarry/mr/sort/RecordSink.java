package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;

/** Takes serialised pairs, and copies what it keeps. */
public interface RecordSink {
  void add(Bytes key, Bytes value) throws IOException;
}
