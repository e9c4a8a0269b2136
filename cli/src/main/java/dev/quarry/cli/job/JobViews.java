package dev.quarry.cli.job;

import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.protocol.JobStates;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Jobs and attempts as tables and as JSON. */
final class JobViews {
  private JobViews() {}

  static Map<String, Object> json(JobStatus job) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("id", job.getId());
    view.put("name", job.getSpec().getName());
    view.put("owner", job.getOwner().getUser());
    view.put("state", JobStates.label(job.getState()));
    view.put("submitted", submitted(job));
    view.put("seconds", job.getElapsedMillis() / 1e3);
    view.put("mapsDone", job.getMapsDone());
    view.put("reducersDone", job.getReducersDone());
    if (!job.getError().isEmpty()) {
      view.put("error", job.getError());
    }
    Map<String, Long> counters = new LinkedHashMap<>();
    job.getCountersList().forEach(count -> counters.put(count.getName(), count.getValue()));
    view.put("counters", counters);
    return view;
  }

  static Map<String, Object> json(AttemptStatus attempt) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("task", JobStates.taskName(attempt.getId()));
    view.put("worker", attempt.getWorker());
    view.put("state", outcome(attempt));
    view.put("seconds", attempt.getElapsedMillis() / 1e3);
    view.put("input", attempt.getInput());
    view.put("error", attempt.getError());
    return view;
  }

  static TextTable list(List<JobStatus> jobs) {
    TextTable table =
        new TextTable("ID", "NAME", "OWNER", "STATE", "SUBMITTED", "TIME", "MAPS", "REDUCERS");
    for (JobStatus job : jobs) {
      table.row(
          job.getId(),
          job.getSpec().getName(),
          job.getOwner().getUser(),
          JobStates.label(job.getState()),
          submitted(job),
          elapsed(job.getElapsedMillis()),
          job.getMapsDone() + "/" + job.getPlan().getMaps(),
          job.getReducersDone() + "/" + job.getPlan().getReducers());
    }
    return table.alignRight(5, 6, 7);
  }

  static TextTable details(JobStatus job) {
    TextTable table =
        new TextTable()
            .row("id", job.getId())
            .row("name", job.getSpec().getName())
            .row("owner", job.getOwner().getUser())
            .row("state", JobStates.label(job.getState()))
            .row("submitted", submitted(job))
            .row("time", elapsed(job.getElapsedMillis()))
            .row("maps done", job.getMapsDone())
            .row("reducers done", job.getReducersDone());
    if (!job.getError().isEmpty()) {
      table.row("error", job.getError());
    }
    job.getCountersList().forEach(count -> table.row(count.getName(), count.getValue()));
    return table;
  }

  static TextTable attempts(List<AttemptStatus> attempts) {
    TextTable table = new TextTable("TASK", "WORKER", "STATE", "TIME", "DETAIL");
    for (AttemptStatus attempt : attempts) {
      table.row(
          JobStates.taskName(attempt.getId()),
          attempt.getWorker(),
          outcome(attempt),
          elapsed(attempt.getElapsedMillis()),
          attempt.getError().isEmpty() ? attempt.getInput() : attempt.getError());
    }
    return table.alignRight(3);
  }

  static String outcome(AttemptStatus attempt) {
    return switch (attempt.getOutcome()) {
      case UNFINISHED -> "running";
      case DONE -> "succeeded";
      case LOST -> "lost";
      case STOPPED -> "stopped";
      case CRASHED, THREW, REFUSED, UNRECOGNIZED -> "failed";
    };
  }

  static String elapsed(long millis) {
    return Units.formatDuration(Duration.ofMillis(millis));
  }

  private static String submitted(JobStatus job) {
    return Instant.ofEpochMilli(job.getSubmittedMillis())
        .truncatedTo(ChronoUnit.SECONDS)
        .toString();
  }
}
