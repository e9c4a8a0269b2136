package dev.quarry.consensus.raft;

import dev.quarry.common.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** Makes the names of new log segments durable, which Ratis leaves to the file system. */
final class LogFolder {
  /** Two changes closer together than this may share a modification time. */
  private static final long CLOCK_TICK_MILLIS = 20;

  private final Path folder;
  private @Nullable FileTime synced;

  LogFolder(Path folder) {
    this.folder = folder;
  }

  /** Called by the log's one thread before each sync, and nearly always costs only a stat. */
  void syncIfChanged() throws IOException {
    FileTime modified = Files.getLastModifiedTime(folder);
    if (!modified.equals(synced)) {
      boolean settled = System.currentTimeMillis() - modified.toMillis() > CLOCK_TICK_MILLIS;
      DurableFiles.syncFolder(folder);
      synced = settled ? modified : null;
    }
  }
}
