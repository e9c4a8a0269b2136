package dev.quarry.cli.job;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.protocol.JobStates;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "logs",
    description = "Show what a job's ended attempts printed, and the stack traces of failed ones.",
    footer = {"  quarry job logs job-7", "  quarry job logs job-7 --task map-3"})
final class LogsCommand extends JobCommands.AboutJob {
  @Option(names = "--task", paramLabel = "TASK", description = "Only this task, such as map-3.")
  private @Nullable String task;

  @Override
  protected void run() {
    List<AttemptStatus> attempts =
        client().attempts(id).stream()
            .filter(attempt -> task == null || task.equals(JobStates.taskName(attempt.getId())))
            .toList();
    if (attempts.isEmpty() && task != null) {
      throw new Exit(
          Exit.FAILED,
          id + " has not run " + task + "; see 'quarry job status " + id + " --tasks'");
    }
    Stream<AttemptStatus> withNews =
        attempts.stream().filter(run -> !run.getLog().isEmpty() || !run.getError().isEmpty());
    if (json) {
      out().json(withNews.map(LogsCommand::withLog).toList());
    } else {
      withNews.forEach(this::print);
    }
  }

  private void print(AttemptStatus attempt) {
    String heading = JobStates.taskName(attempt.getId()) + " on " + attempt.getWorker();
    String error = attempt.getError().isEmpty() ? "" : ": " + attempt.getError();
    out().line("== " + heading + ", " + JobViews.outcome(attempt) + Messages.printable(error));
    attempt.getLog().toStringUtf8().lines().forEach(line -> out().line(line.replace("\t", "    ")));
  }

  private static Map<String, Object> withLog(AttemptStatus attempt) {
    Map<String, Object> view = JobViews.json(attempt);
    view.put("log", attempt.getLog().toStringUtf8());
    return view;
  }
}
