package dev.quarry.mr.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.WorkerReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The attempts that run on this worker, and the results that the master has yet to hear. */
final class Executions {
  /** With their logs, this many results stay well within a frame. */
  private static final int RESULTS_PER_REPORT = 100;

  private final Map<Long, Execution> running = new LinkedHashMap<>();
  private final List<TaskResult> results = new ArrayList<>();

  synchronized void add(Execution execution) {
    running.put(execution.id().getNumber(), execution);
  }

  synchronized void finish(TaskResult result) {
    running.remove(result.getAttempt().getNumber());
    results.add(result);
    notifyAll();
  }

  synchronized List<Execution> running() {
    return List.copyOf(running.values());
  }

  synchronized Optional<Execution> find(AttemptId id) {
    return Optional.ofNullable(running.get(id.getNumber()));
  }

  /** Waits until there is a result to report, or the time is up. */
  synchronized void awaitResult(Duration longest) throws InterruptedException {
    long deadline = System.nanoTime() + longest.toNanos();
    while (results.isEmpty() && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  /** Lists every attempt once: with its result, or else as running. */
  synchronized WorkerReport.Builder describe() {
    WorkerReport.Builder report = WorkerReport.newBuilder();
    running.values().forEach(execution -> report.addRunning(execution.id()));
    for (TaskResult result : results) {
      if (report.getResultsCount() < RESULTS_PER_REPORT) {
        report.addResults(result);
      } else {
        report.addRunning(result.getAttempt());
      }
    }
    return report;
  }

  /** Forgets the results in a report that the master has answered. */
  synchronized void acknowledge(WorkerReport report) {
    results.subList(0, report.getResultsCount()).clear();
  }
}
