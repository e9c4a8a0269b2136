package dev.quarry.cli.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.cli.shell.TextTable;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsPaths;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ls",
    description = "List folders: one full path on each line, sorted.",
    footer = {"  quarry fs ls -l /data", "  quarry fs ls '/logs/*.gz'"})
final class ListCommand extends FsCommand.Reporting {
  private static final int ROWS_ALIGNED_TOGETHER = 10_000;

  @Parameters(paramLabel = "PATH", description = "Paths or globs. Default: /.")
  private List<String> paths = List.of();

  @Option(names = "-l", description = "Show mode, replicas, owner, group, size and time (UTC).")
  private boolean detailed;

  @Option(
      names = {"-R", "--recursive"},
      description = "List all that is below.")
  private boolean recursive;

  @Option(
      names = {"-d", "--directory"},
      description = "List folders themselves, not their entries.")
  private boolean foldersThemselves;

  private TextTable table = newTable();
  private long shown;

  @Override
  void run(Gfs gfs) {
    for (FileStatus top : expand(gfs, paths.isEmpty() ? List.of(GfsPaths.ROOT) : paths)) {
      if (top.isFolder() && !foldersThemselves) {
        list(gfs, top);
      } else {
        show(top);
      }
    }
    if (json) {
      out().text(shown == 0 ? "[]\n" : "]\n");
    }
    table.print(out());
  }

  /**
   * Paths sort by their bytes, so {@code a.txt} comes between the folder {@code a} and {@code a/b}.
   */
  private void list(Gfs gfs, FileStatus folder) {
    Deque<FileStatus> waiting = new ArrayDeque<>();
    for (FileStatus entry : gfs.list(folder.path())) {
      while (!waiting.isEmpty() && precedes(waiting.element().path() + "/", entry.path())) {
        list(gfs, waiting.pop());
      }
      show(entry);
      if (recursive && entry.entries() > 0) {
        waiting.push(entry);
      }
    }
    waiting.forEach(below -> list(gfs, below));
  }

  private static boolean precedes(String a, String b) {
    return Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)) < 0;
  }

  private void show(FileStatus entry) {
    shown++;
    if (json) {
      out().text(shown == 1 ? "[" : ",");
      out().json(Entry.of(entry));
    } else if (!detailed) {
      out().line(entry.path());
    } else {
      table.row(
          Modes.letters(entry.mode(), entry.isFolder()),
          entry.isFolder() ? "-" : entry.replication(),
          entry.owner(),
          entry.group(),
          entry.length(),
          entry.modified().truncatedTo(ChronoUnit.SECONDS),
          entry.path());
      if (shown % ROWS_ALIGNED_TOGETHER == 0) {
        table.print(out());
        table = newTable();
      }
    }
  }

  private static TextTable newTable() {
    return new TextTable().alignRight(1, 4);
  }
}
