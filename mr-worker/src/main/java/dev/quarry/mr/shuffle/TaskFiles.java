package dev.quarry.mr.shuffle;

import dev.quarry.mr.proto.AttemptId;
import java.nio.file.Path;

/** Names the intermediate files within a worker's folder. */
public record TaskFiles(Path root) {
  public Path jobFolder(long job) {
    return root.resolve(Long.toString(job));
  }

  public Path mapOutput(long job, long attempt) {
    return jobFolder(job).resolve(attempt + ".runs");
  }

  public Path mapOutput(AttemptId attempt) {
    return mapOutput(attempt.getJob(), attempt.getNumber());
  }

  public Path scratch(AttemptId attempt) {
    return jobFolder(attempt.getJob()).resolve(attempt.getNumber() + ".tmp");
  }
}
