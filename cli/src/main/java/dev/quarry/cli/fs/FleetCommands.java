package dev.quarry.cli.fs;

import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Progress;
import dev.quarry.common.Futures;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.proto.ClusterReport;
import java.time.Duration;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of the {@code cluster} group that move chunks between nodes. */
public final class FleetCommands {
  private static final Duration POLL = Duration.ofMillis(250);

  private FleetCommands() {}

  /** A command whose work goes on in the cluster, whether or not it waits. */
  abstract static class Moving extends FsCommand {
    @Option(names = "--detach", description = "Return at once. The work goes on.")
    boolean detach;

    void await(Gfs gfs, String label, Predicate<ClusterReport> done) {
      if (!detach) {
        try (Progress progress = Progress.ofItems(label, Progress.UNKNOWN)) {
          for (ClusterReport now = gfs.admin().report();
              !done.test(now);
              now = gfs.admin().report()) {
            progress.detail(now.getRepairBacklog() + " chunks to move");
            Futures.await(Futures.after(POLL));
          }
        }
      }
    }
  }

  @Command(
      name = "decommission",
      description =
          "Move a worker's chunks to the others, so that it can be switched off for good.",
      footer = "  quarry cluster decommission worker-4")
  public static final class Decommission extends Moving {
    @Parameters(paramLabel = "NODE", description = "The worker's name.")
    private String node = "";

    @Option(names = "--cancel", description = "Let the worker hold chunks again.")
    private boolean cancel;

    @Override
    void run(Gfs gfs) {
      gfs.admin().drain(node, cancel);
      if (!cancel) {
        await(
            gfs,
            "decommission",
            report -> report.getServersList().stream().anyMatch(this::isDrained));
        Messages.note(
            detach
                ? "'quarry fs df' shows " + node + " as drained when it is done"
                : node + " is no longer needed, and may be stopped");
      }
    }

    private boolean isDrained(ClusterReport.Server server) {
      return server.getNode().getName().equals(node)
          && server.getState() == ClusterReport.Server.State.DRAINED;
    }
  }

  @Command(
      name = "rebalance",
      description = "Move chunks from fuller workers to emptier ones.",
      footer = "  quarry cluster rebalance")
  public static final class Rebalance extends Moving {
    @Override
    void run(Gfs gfs) {
      gfs.admin().rebalance();
      await(gfs, "rebalance", report -> !report.getRebalancing());
    }
  }
}
