package dev.quarry.mr.worker;

import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.JvmKind;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt on this worker, from taking a JVM to its result. */
final class Execution {
  /** A JVM may take this long to start on a busy host, however short the task's timeout. */
  private static final Duration START_UP = Duration.ofSeconds(60);

  private final Assignment assignment;
  private final TaskSpec task;
  private final Duration timeout;
  private final TaskLog log = new TaskLog();
  private volatile long quietSinceNanos = System.nanoTime();
  private volatile boolean started;

  // Guarded by this.
  private @Nullable TaskJvm jvm;
  private @Nullable TaskResult verdict;

  Execution(Assignment assignment) {
    this.assignment = assignment;
    this.task = assignment.getTask();
    this.timeout = Duration.ofMillis(task.getJob().getTaskTimeoutMillis());
  }

  AttemptId id() {
    return task.getAttempt();
  }

  /** Blocks until the attempt has ended, one way or another. */
  TaskResult run(JvmPool pool, JobFolders folders) {
    TaskResult result;
    try {
      folders.prepare(task);
      result = runIn(pool);
    } catch (IOException | RuntimeException e) {
      result = failure(Outcome.CRASHED, QuarryException.from(e).getMessage());
    }
    log.append(result.getLog());
    return result.toBuilder().setAttempt(id()).setLog(log.contents()).build();
  }

  void stop() {
    end(failure(Outcome.STOPPED, "it was stopped"));
  }

  void stopIfHung() {
    Duration allowed = started ? timeout : timeout.plus(START_UP);
    if (Duration.ofNanos(System.nanoTime() - quietSinceNanos).compareTo(allowed) > 0) {
      String limit = Units.formatDuration(timeout);
      end(failure(Outcome.CRASHED, "no progress for " + limit + " (see --task-timeout)"));
    }
  }

  private TaskResult runIn(JvmPool pool) throws IOException {
    TaskJvm taken =
        pool.take(
            JvmKind.newBuilder()
                .setUser(task.getOwner().getUser())
                .setMemory(task.getJob().getMemory())
                .build());
    TaskResult stopped = attach(taken);
    if (stopped != null) {
      pool.giveBack(taken);
      return stopped;
    }
    TaskResult result = taken.run(assignment, log, this::progress);
    stopped = attach(null);
    if (stopped != null) {
      return stopped;
    } else if (result == null) {
      return failure(Outcome.CRASHED, "the task's JVM exited with status " + taken.exitStatus());
    } else if (result.getOutcome() == Outcome.CRASHED) {
      taken.kill(); // It may have run out of memory anywhere.
    } else {
      pool.giveBack(taken);
    }
    return result;
  }

  /** Sets the JVM that ending the attempt kills, and returns the verdict if it has been ended. */
  private synchronized @Nullable TaskResult attach(@Nullable TaskJvm running) {
    jvm = verdict == null ? running : null;
    return verdict;
  }

  private synchronized void end(TaskResult why) {
    if (verdict == null) {
      verdict = why;
      if (jvm != null) {
        jvm.kill();
      }
    }
  }

  private void progress() {
    quietSinceNanos = System.nanoTime();
    started = true;
  }

  private TaskResult failure(Outcome outcome, String error) {
    String input = task.getSplit().getName();
    return TaskResult.newBuilder()
        .setOutcome(outcome)
        .setError(input.isEmpty() ? error : error + ", in " + input)
        .build();
  }
}
