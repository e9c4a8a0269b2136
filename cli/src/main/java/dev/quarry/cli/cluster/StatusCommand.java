package dev.quarry.cli.cluster;

import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.settings.Units;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.Member;
import dev.quarry.consensus.proto.NodeReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = {
      "Show which nodes are up, and which master leads.",
      "The exit status is 1 if no master leads."
    },
    footer = "  quarry cluster status --json")
final class StatusCommand extends ReportingCommand {
  /** A node as it is printed. One that is down has no pid or uptime. */
  record NodeStatus(
      String name,
      String role,
      String state,
      boolean leader,
      String address,
      String rack,
      @Nullable Long pid,
      @Nullable Long uptimeSeconds) {}

  @Override
  protected void run() throws IOException {
    List<NodeStatus> nodes =
        Futures.await(Futures.all(members(cluster(), masters()).stream().map(this::ask).toList()));
    if (json) {
      out().json(Map.of("nodes", nodes));
    } else {
      print(nodes);
    }
    if (nodes.stream().noneMatch(NodeStatus::leader)) {
      throw new Exit(
          Exit.FAILED, "no master leads; 'quarry cluster start' starts the nodes that are down");
    }
  }

  /** From the cluster's folder if that is at hand, as it can be read while the masters are down. */
  static List<Member> members(Path cluster, Masters masters) throws IOException {
    ClusterFolder folder = new ClusterFolder(cluster);
    if (folder.exists()) {
      return folder.layout().nodes().stream().map(NodeSpec::member).toList();
    }
    return masters
        .call(ClusterProtocol.MEMBERS, Nothing.getDefaultInstance())
        .getMembersList()
        .stream()
        .sorted(Comparator.comparing(Member::getName, NodeSpec.NAME_ORDER))
        .toList();
  }

  private CompletableFuture<NodeStatus> ask(Member member) {
    return masters()
        .transport()
        .endpoint(member.getAddress())
        .call(ClusterProtocol.DESCRIBE, Nothing.getDefaultInstance())
        .handle((report, failure) -> status(member, report));
  }

  private static NodeStatus status(Member member, @Nullable NodeReport report) {
    return new NodeStatus(
        member.getName(),
        member.getRole(),
        report == null ? "down" : "up",
        report != null && report.getLeader(),
        member.getAddress(),
        member.getRack(),
        report == null ? null : report.getPid(),
        report == null ? null : report.getUptimeMillis() / 1000);
  }

  private void print(List<NodeStatus> nodes) {
    TextTable table = new TextTable("NODE", "ROLE", "STATE", "ADDRESS", "RACK", "PID", "UPTIME");
    for (NodeStatus node : nodes) {
      Long uptime = node.uptimeSeconds();
      table.row(
          node.name(),
          node.leader() ? "leading master" : node.role(),
          node.state(),
          node.address(),
          node.rack(),
          Objects.toString(node.pid(), "-"),
          uptime == null ? "-" : Units.formatDuration(Duration.ofSeconds(uptime)));
    }
    table.alignRight(5, 6).print(out());
  }
}
