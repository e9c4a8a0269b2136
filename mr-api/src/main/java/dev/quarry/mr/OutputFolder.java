package dev.quarry.mr;

import java.io.Closeable;
import java.io.IOException;

/** A folder that appears in one step, with {@code _SUCCESS} and a part for each winning attempt. */
public interface OutputFolder extends Committer {
  /** Starts the running attempt's part. */
  Part createPart();

  /** A file that is out of sight. Closing it without {@link #finish} discards it. */
  interface Part extends Closeable {
    void write(byte[] array, int offset, int length) throws IOException;

    /** Makes the file durable, and returns its receipt. */
    Bytes finish() throws IOException;
  }
}
