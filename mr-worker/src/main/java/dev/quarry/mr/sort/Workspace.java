package dev.quarry.mr.sort;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What a task lends to its sorts and merges.
 *
 * @param folder for temporary files; the task deletes it
 * @param progress called now and then during long work
 */
public record Workspace(Memory memory, Path folder, Runnable progress) {
  /** Returns the name of a temporary file that does not exist yet. */
  public Path newFile() {
    return folder.resolve(Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }
}
