package dev.quarry.cli.fs;

import com.google.common.collect.Lists;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.proto.ClusterReport;
import dev.quarry.gfs.proto.Space;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that tell about files and the space that they take. */
final class ReportCommands {
  private ReportCommands() {}

  static List<String> names(List<NodeInfo> nodes) {
    return nodes.stream().map(NodeInfo::getName).sorted().toList();
  }

  @Command(
      name = "stat",
      description = "Show all that is recorded about files or folders.",
      footer = "  quarry fs stat /data/big.txt --json")
  static final class Stat extends FsCommand.Reporting {
    @Parameters(
        arity = "1..*",
        paramLabel = "PATH",
        description = "Paths or globs. With --json each gets a line.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) {
      for (FileStatus status : expand(gfs, paths)) {
        Entry entry = Entry.of(status);
        if (json) {
          out().json(entry);
        } else {
          new TextTable()
              .row("path", entry.path())
              .row("type", entry.type())
              .row("size", entry.size() + " (" + Units.formatSize(entry.size()) + ")")
              .row(
                  status.isFolder() ? "entries" : "replicas",
                  status.isFolder() ? entry.entries() : entry.replicas())
              .row("owner", entry.owner() + ":" + entry.group())
              .row(
                  "mode",
                  entry.mode() + " (" + Modes.letters(status.mode(), status.isFolder()) + ")")
              .row("modified", entry.modified())
              .print(out());
        }
      }
    }
  }

  @Command(
      name = "du",
      description = "Show the bytes, before replication, and the entries below each path.",
      footer = "  quarry fs du -H '/data/*'")
  static final class DiskUsage extends FsCommand.Reporting {
    @Parameters(paramLabel = "PATH", description = "Paths or globs. Default: /.")
    private List<String> paths = List.of();

    @Option(
        names = {"-H", "--human-readable"},
        description = "Write sizes like 1.5GB.")
    private boolean readable;

    @Override
    void run(Gfs gfs) {
      List<Entry> entries =
          Lists.transform(expand(gfs, paths.isEmpty() ? List.of(GfsPaths.ROOT) : paths), Entry::of);
      if (json) {
        out().json(List.copyOf(entries));
        return;
      }
      TextTable table = new TextTable().alignRight(0, 1);
      entries.forEach(
          entry ->
              table.row(
                  readable ? Units.formatSize(entry.size()) : entry.size(),
                  entry.entries(),
                  entry.path()));
      table.print(out());
    }
  }

  @Command(
      name = "df",
      description = "Show each chunkserver's space, with replicas and the trash counted as used.",
      footer = "  quarry fs df")
  static final class DiskFree extends FsCommand.Reporting {
    record Node(
        String name,
        String rack,
        String state,
        long used,
        long free,
        long replicas,
        List<String> failedDisks) {}

    record Cluster(long used, long free, long repairBacklog, List<Node> nodes) {}

    @Override
    void run(Gfs gfs) {
      ClusterReport report = gfs.admin().report();
      List<Node> nodes =
          report.getServersList().stream()
              .map(DiskFree::node)
              .sorted(Comparator.comparing(Node::name, NodeSpec.NAME_ORDER))
              .toList();
      Cluster cluster =
          new Cluster(
              nodes.stream().mapToLong(Node::used).sum(),
              nodes.stream().mapToLong(Node::free).sum(),
              report.getRepairBacklog(),
              nodes);
      if (json) {
        out().json(cluster);
        return;
      }
      TextTable table =
          new TextTable("NODE", "RACK", "STATE", "USED", "FREE", "REPLICAS").alignRight(3, 4, 5);
      for (Node node : nodes) {
        table.row(
            node.name(),
            node.rack(),
            node.state(),
            Units.formatSize(node.used()),
            Units.formatSize(node.free()),
            node.replicas());
        node.failedDisks()
            .forEach(disk -> Messages.note(node.name() + " has lost its disk at " + disk));
      }
      table.row(
          "total",
          "",
          "",
          Units.formatSize(cluster.used()),
          Units.formatSize(cluster.free()),
          nodes.stream().mapToLong(Node::replicas).sum());
      table.print(out());
      if (cluster.repairBacklog() > 0) {
        Messages.note(cluster.repairBacklog() + " chunks are waiting for repair");
      }
    }

    private static Node node(ClusterReport.Server server) {
      Space space = server.getSpace();
      boolean usable = server.getState() == ClusterReport.Server.State.UP;
      return new Node(
          server.getNode().getName(),
          server.getNode().getRack(),
          server.getState().name().toLowerCase(Locale.ROOT),
          space.getUsedBytes(),
          usable ? space.getFreeBytes() : 0,
          space.getReplicas(),
          space.getFailedDisksList());
    }
  }

  @Command(
      name = "locate",
      description = "Show a file's chunks, and the nodes that hold them.",
      footer = "  quarry fs locate /data/big.txt")
  static final class Locate extends FsCommand.Reporting {
    record Part(
        long offset,
        long length,
        @Nullable Long chunk,
        List<String> nodes,
        List<String> unavailable) {}

    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Override
    void run(Gfs gfs) {
      List<Part> parts =
          gfs.locate(path).stream()
              .map(
                  extent ->
                      new Part(
                          extent.offset(),
                          extent.length(),
                          extent.chunk() == 0 ? null : extent.chunk(),
                          names(extent.nodes()),
                          names(extent.doubtfulNodes())))
              .toList();
      if (json) {
        out().json(parts);
        return;
      }
      TextTable table = new TextTable("OFFSET", "LENGTH", "CHUNK", "NODES").alignRight(0, 1, 2);
      for (Part part : parts) {
        String nodes = part.chunk() == null ? "(the masters)" : String.join(" ", part.nodes());
        String others =
            part.unavailable().isEmpty()
                ? ""
                : " (unavailable: " + String.join(" ", part.unavailable()) + ")";
        table.row(
            part.offset(), part.length(), Objects.toString(part.chunk(), "-"), nodes + others);
      }
      table.print(out());
    }
  }
}
