package dev.quarry.cli.cluster;

import com.google.common.collect.Maps;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.Layout;
import dev.quarry.cli.node.Node;
import dev.quarry.cli.node.NodeLog;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.Subcommand;
import dev.quarry.cli.shell.Subcommands;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.Member;
import dev.quarry.consensus.proto.Metric;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The {@code node} group. */
@Command(
    name = "node",
    description = "Run or inspect one node.",
    footer = "  quarry node run worker-1")
@Subcommands({NodeCommands.Run.class, NodeCommands.Metrics.class})
public final class NodeCommands {
  @Command(
      name = "run",
      description = "Run one of a cluster's nodes in the foreground, until it is sent a signal.",
      footer = "  quarry node run worker-1 --cluster /srv/quarry")
  static final class Run extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The node, such as master-1.")
    private String name = "";

    @Override
    protected void run() throws IOException {
      Thread.setDefaultUncaughtExceptionHandler(
          (thread, thrown) ->
              LoggerFactory.getLogger(Node.class).error("{} died", thread.getName(), thrown));
      try {
        Node node = Node.start(new ClusterFolder(cluster()), name);
        onInterrupt(() -> stop(node));
        Futures.await(node.ended());
      } catch (IOException | RuntimeException e) {
        // The process ends without closing anything: what is on disk is the state to trust.
        NodeLog.recordFailure(e);
        throw e;
      }
    }

    private static void stop(Node node) {
      try {
        node.close();
      } catch (IOException e) {
        throw QuarryException.from(e);
      }
    }
  }

  @Command(
      name = "metrics",
      description = "Show a node's counters and gauges.",
      footer = "  quarry node metrics master-1")
  static final class Metrics extends ReportingCommand {
    @Parameters(paramLabel = "NAME", description = "The node, such as master-1.")
    private String name = "";

    @Override
    protected void run() throws IOException {
      Map<String, Member> members =
          Maps.uniqueIndex(StatusCommand.members(cluster(), masters()), Member::getName);
      Member node = members.get(name);
      if (node == null) {
        throw Layout.noSuchNode(name, List.copyOf(members.keySet()));
      }
      Endpoint endpoint = masters().transport().endpoint(node.getAddress());
      Map<String, BigDecimal> values = new LinkedHashMap<>();
      for (Metric metric :
          Futures.await(endpoint.call(ClusterProtocol.METRICS, Nothing.getDefaultInstance()))
              .getMetricsList()) {
        values.put(metric.getName(), plain(metric.getValue()));
      }
      if (json) {
        out().json(values);
      } else {
        TextTable table = new TextTable("METRIC", "VALUE").alignRight(1);
        values.forEach(table::row);
        table.print(out());
      }
    }

    /** Whole numbers print without a fraction or an exponent. */
    private static BigDecimal plain(double value) {
      return value == Math.rint(value)
          ? BigDecimal.valueOf((long) value)
          : BigDecimal.valueOf(value);
    }
  }
}
