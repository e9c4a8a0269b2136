package dev.quarry.consensus;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;

/** Finds a store's Raft log on disk. */
final class LogFiles {
  private LogFiles() {}

  static Path folder(Path store) {
    return store.resolve("log").resolve(new UUID(0, 1).toString()).resolve("current");
  }

  static Path openSegment(Path store) throws IOException {
    return Iterables.getOnlyElement(
        MoreFiles.listFiles(folder(store)).stream()
            .filter(file -> file.getFileName().toString().startsWith("log_inprogress_"))
            .toList());
  }
}
