package dev.quarry.mr.worker;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.shuffle.TaskFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and deletes the intermediate files of the jobs that run on this worker. Thread-safe. */
final class JobFolders {
  private static final Logger LOG = LoggerFactory.getLogger(JobFolders.class);

  private final TaskFiles files;
  private final Map<Long, String> owners = new ConcurrentHashMap<>();

  JobFolders(TaskFiles files) {
    this.files = files;
  }

  /** Empties a folder, or creates it. */
  static void reset(Path folder) throws IOException {
    delete(folder);
    Files.createDirectories(folder);
  }

  Set<Long> jobs() {
    return owners.keySet();
  }

  Optional<String> owner(long job) {
    return Optional.ofNullable(owners.get(job));
  }

  void prepare(TaskSpec task) throws IOException {
    owners.put(task.getAttempt().getJob(), task.getOwner().getUser());
    Files.createDirectories(files.scratch(task.getAttempt()));
  }

  void tidyAfter(TaskResult result) {
    delete(files.scratch(result.getAttempt()));
    if (result.getOutcome() != Outcome.DONE) {
      delete(files.mapOutput(result.getAttempt()));
    }
  }

  void forget(long job) {
    if (owners.remove(job) != null) {
      delete(files.jobFolder(job));
    }
  }

  private static void delete(Path path) {
    try {
      if (Files.exists(path)) {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete {}", path, e);
    }
  }
}
