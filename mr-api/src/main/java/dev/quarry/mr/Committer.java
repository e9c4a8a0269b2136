package dev.quarry.mr;

import java.io.IOException;
import java.util.List;

/**
 * Makes a job's output appear all at once or not at all. Each step runs as a task of its own, and
 * runs again if that task is lost, so each must be safe to repeat.
 */
public interface Committer {
  /** Looks at the destination before anything else. Returns false if the job should be skipped. */
  boolean check() throws IOException;

  /** Gets the destination ready, once the input is known to be there and before any map runs. */
  void prepare() throws IOException;

  /** Publishes the output of the winning attempts, whose receipts come in task order. */
  void commit(List<Bytes> receipts) throws IOException;

  /** Removes what the job has left out of sight. Runs last, whether or not it succeeded. */
  void cleanUp() throws IOException;
}
