package dev.quarry.cli.job;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.Subcommands;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.protocol.JobStates;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code job} group. */
@Command(
    name = "job",
    description = "Run MapReduce jobs and follow them.",
    footer = {"  quarry job run wordcount --input /books --output /counts", "  quarry job list"})
@Subcommands({
  RunCommand.class,
  JobCommands.ListAll.class,
  JobCommands.Status.class,
  LogsCommand.class,
  JobCommands.Wait.class,
  JobCommands.Kill.class
})
public final class JobCommands {
  /** A command about one job. */
  abstract static class AboutJob extends ReportingCommand {
    @Parameters(paramLabel = "ID", description = "The job, as 'quarry job list' shows it.")
    String id = "";

    final JobClient client() {
      return new JobClient(masters());
    }
  }

  @Command(name = "list", description = "List jobs, oldest first.", footer = "  quarry job list")
  static final class ListAll extends ReportingCommand {
    @Override
    protected void run() {
      List<JobStatus> jobs = new JobClient(masters()).list();
      if (json) {
        out().json(jobs.stream().map(JobViews::json).toList());
      } else {
        JobViews.list(jobs).print(out());
      }
    }
  }

  @Command(
      name = "status",
      description = "Show a job's state, progress and counters.",
      footer = "  quarry job status job-7 --tasks")
  static final class Status extends AboutJob {
    @Option(names = "--tasks", description = "Also list every attempt at every task.")
    private boolean tasks;

    @Override
    protected void run() {
      JobStatus job = client().status(id);
      if (json) {
        Map<String, Object> view = JobViews.json(job);
        if (tasks) {
          view.put("tasks", client().attempts(id).stream().map(JobViews::json).toList());
        }
        out().json(view);
        return;
      }
      JobViews.details(job).print(out());
      if (tasks) {
        out().line("");
        JobViews.attempts(client().attempts(id)).print(out());
      }
    }
  }

  @Command(
      name = "wait",
      description = "Wait for a job to end. Exits with 1 unless it succeeded.",
      footer = "  quarry job wait job-7")
  static final class Wait extends AboutJob {
    @Override
    protected void run() {
      JobWatch.report(JobWatch.follow(client(), id), json, out());
    }
  }

  @Command(
      name = "kill",
      description = "Stop a job and discard its output.",
      footer = "  quarry job kill job-7")
  static final class Kill extends AboutJob {
    @Override
    protected void run() {
      JobStatus job = client().kill(id);
      if (json) {
        out().json(JobViews.json(job));
      }
      if (job.getState() != JobState.KILLED) {
        throw new Exit(Exit.FAILED, id + " had already ended: " + JobStates.label(job.getState()));
      }
      Messages.note("Killed " + id + ".");
    }
  }
}
