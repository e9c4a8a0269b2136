package dev.quarry.bench.driver;

import java.io.Closeable;
import java.io.IOException;

/** What the workloads need of a file system. Calls come from many threads at once. */
public interface FileClient {
  /** A new file. */
  interface Sink extends Closeable {
    void write(byte[] bytes, int offset, int length) throws IOException;

    void sync() throws IOException;
  }

  /** An open file. */
  interface Source extends Closeable {
    /** Fills the buffer with the next bytes. */
    void readNext(byte[] buffer) throws IOException;

    /** Fills the buffer from an offset. Threads may do so at once. */
    void readAt(long offset, byte[] buffer) throws IOException;
  }

  /** Creates a file and its parents. */
  Sink create(String path) throws IOException;

  Source open(String path) throws IOException;

  long length(String path) throws IOException;

  int countEntries(String folder) throws IOException;

  void mkdirs(String path) throws IOException;

  void rename(String source, String target) throws IOException;

  /** Deletes a file or a tree for good. */
  void delete(String path) throws IOException;
}
