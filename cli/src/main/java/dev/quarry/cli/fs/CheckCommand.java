package dev.quarry.cli.fs;

import com.google.common.collect.Iterables;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Progress;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fsck",
    description = {
      "Check that every chunk has all its replicas. The exit status is 1 if not.",
      "Repair needs no command: the cluster does it by itself."
    },
    footer = "  quarry fs fsck --verify /data")
final class CheckCommand extends FsCommand.Reporting {
  private static final int THREADS = 8;

  record Problem(String path, long chunk, int replicas, int wanted, List<String> unavailable) {}

  record Summary(boolean healthy, long files, long bytes, List<Problem> problems) {}

  @Parameters(paramLabel = "PATH", description = "Paths or globs. Default: /.")
  private List<String> paths = List.of();

  @Option(names = "--verify", description = "Have the nodes read and check every replica.")
  private boolean verify;

  private final Map<Long, List<NodeInfo>> verdicts = new ConcurrentHashMap<>();
  private final Queue<Problem> problems = new ConcurrentLinkedQueue<>();
  private final LongAdder files = new LongAdder();
  private final LongAdder bytes = new LongAdder();

  @Override
  void run(Gfs gfs) {
    List<FileStatus> tops = expand(gfs, paths.isEmpty() ? List.of(GfsPaths.ROOT) : paths);
    try (Progress progress =
        Progress.ofBytes("fsck", tops.stream().mapToLong(FileStatus::length).sum())) {
      Parallel.forEach(
          Iterables.filter(descend(gfs, tops, true), entry -> !entry.isFolder()),
          THREADS,
          file -> {
            check(gfs, file);
            progress.add(file.length());
          });
    }
    List<Problem> sorted =
        problems.stream()
            .distinct()
            .sorted(Comparator.comparing(Problem::path).thenComparing(Problem::chunk))
            .toList();
    report(new Summary(sorted.isEmpty(), files.sum(), bytes.sum(), sorted));
  }

  private void check(Gfs gfs, FileStatus file) {
    String path = file.path();
    try {
      for (FileExtent extent : verify ? gfs.admin().verify(path, verdicts) : gfs.locate(path)) {
        if (extent.nodes().size() < extent.wantedReplicas()) {
          problems.add(
              new Problem(
                  path,
                  extent.chunk(),
                  extent.nodes().size(),
                  extent.wantedReplicas(),
                  ReportCommands.names(extent.doubtfulNodes())));
        }
      }
    } catch (QuarryException e) {
      if (e.code() == ErrorCode.NOT_FOUND || e.code() == ErrorCode.PRECONDITION_FAILED) {
        return; // It was deleted or replaced meanwhile.
      }
      throw e;
    }
    files.increment();
    bytes.add(file.length());
  }

  private void report(Summary summary) {
    if (json) {
      out().json(summary);
    } else {
      for (Problem problem : summary.problems()) {
        String nodes =
            problem.unavailable().isEmpty()
                ? ""
                : "; down or damaged: " + String.join(" ", problem.unavailable());
        out()
            .line(
                "%s: chunk %d has %d of %d replicas%s"
                    .formatted(
                        problem.path(),
                        problem.chunk(),
                        problem.replicas(),
                        problem.wanted(),
                        nodes));
      }
      out()
          .line(
              "%s: %d files, %s"
                  .formatted(
                      summary.healthy() ? "Healthy" : "Not healthy",
                      summary.files(),
                      Units.formatSize(summary.bytes())));
    }
    if (!summary.healthy()) {
      long lost = summary.problems().stream().filter(problem -> problem.replicas() == 0).count();
      throw new Exit(
          Exit.FAILED,
          "%d chunks are short of replicas, and %d of them have no good one"
              .formatted(summary.problems().size(), lost));
    }
  }
}
