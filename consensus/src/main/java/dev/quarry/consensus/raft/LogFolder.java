package dev.quarry.consensus.raft;

import com.google.common.io.MoreFiles;
import dev.quarry.common.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder of the Raft log's segments. */
final class LogFolder {
  /** Two changes closer together than this may share a modification time. */
  private static final long CLOCK_TICK_MILLIS = 20;

  private static final Pattern SEGMENT = Pattern.compile("log_(?:inprogress_)?(\\d+)(?:-\\d+)?");

  private final Path folder;
  private @Nullable FileTime synced;

  LogFolder(Path folder) {
    this.folder = folder;
  }

  long firstIndex() throws IOException {
    return MoreFiles.listFiles(folder).stream()
        .map(file -> SEGMENT.matcher(file.getFileName().toString()))
        .filter(Matcher::matches)
        .mapToLong(segment -> Long.parseLong(segment.group(1)))
        .min()
        .orElse(0);
  }

  /**
   * Makes the names of new segments durable, which Ratis leaves to the file system. The log's one
   * thread calls it before each sync, and it nearly always costs only a stat.
   */
  void syncIfChanged() throws IOException {
    FileTime modified = Files.getLastModifiedTime(folder);
    if (!modified.equals(synced)) {
      boolean settled = System.currentTimeMillis() - modified.toMillis() > CLOCK_TICK_MILLIS;
      DurableFiles.syncFolder(folder);
      synced = settled ? modified : null;
    }
  }
}
