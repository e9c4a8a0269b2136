package dev.quarry.cli.job;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Output;
import dev.quarry.cli.shell.Progress;
import dev.quarry.common.Futures;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.protocol.JobStates;
import java.util.concurrent.CompletableFuture;

/** Follows a job at the terminal. */
public final class JobWatch {
  private JobWatch() {}

  /** Shows a job's progress until it ends, however it ends. */
  public static JobStatus follow(JobClient client, String id) {
    try (Progress progress = Progress.ofItems(id, Progress.UNKNOWN)) {
      return client.await(
          id,
          job -> {
            long tasks = (long) job.getPlan().getMaps() + job.getPlan().getReducers();
            long done = (long) job.getMapsDone() + job.getReducersDone();
            progress.set(done, tasks == 0 ? Progress.UNKNOWN : tasks);
            progress.detail(phase(job));
          });
    }
  }

  /** Says how a job ended, and fails the command unless it succeeded. */
  static void report(JobStatus job, boolean json, Output out) {
    if (json) {
      out.json(JobViews.json(job));
    }
    if (job.getState() == JobState.FAILED) {
      Messages.error(job.getId() + " failed: " + job.getError());
      // Planning and committing fail with the next step in their own words.
      if (job.getPlan().getMaps() > 0) {
        Messages.note("See 'quarry job logs " + job.getId() + "'.");
      }
      throw new Exit(Exit.FAILED, "");
    }
    JobClient.requireSuccess(job);
    Messages.note(
        job.getState() == JobState.SKIPPED
            ? job.getId() + " was skipped, because its output exists."
            : job.getId() + " succeeded in " + JobViews.elapsed(job.getElapsedMillis()) + ".");
  }

  static void killOnceSubmitted(JobClient client, CompletableFuture<String> id) {
    JobStatus job = client.kill(Futures.await(id));
    if (job.getState() == JobState.KILLED) {
      Messages.note("Killed " + job.getId() + ".");
    }
  }

  private static String phase(JobStatus job) {
    if (job.getTasksRunning() == 0) {
      return "waiting for a worker";
    } else if (job.getState() != JobState.RUNNING) {
      return JobStates.label(job.getState());
    }
    return job.getMapsDone() < job.getPlan().getMaps() ? "mapping" : "reducing";
  }
}
