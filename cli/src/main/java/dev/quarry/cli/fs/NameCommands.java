package dev.quarry.cli.fs;

import dev.quarry.gfs.Batch;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that make and move names. None of them moves data. */
final class NameCommands {
  private NameCommands() {}

  /** A command whose target may be taken. */
  abstract static class Replacing extends FsCommand {
    @Option(
        names = {"-f", "--force"},
        description = "Replace what exists. It goes to the trash.")
    boolean force;
  }

  @Command(
      name = "mkdir",
      description = "Create folders, with their parents.",
      footer = "  quarry fs mkdir /data/2027")
  static final class Mkdir extends FsCommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "The folders.")
    private List<String> paths = List.of();

    @Option(names = "-p", description = "Accepted for habit's sake: parents are always created.")
    boolean parents;

    @Override
    void run(Gfs gfs) {
      inBatches(gfs, paths, Batch::mkdirs);
    }
  }

  @Command(
      name = "mv",
      description = "Move or rename files and folders, however large, in one step.",
      footer = "  quarry fs mv /data/new /data/current")
  static final class Move extends Replacing {
    @Parameters(
        arity = "2..*",
        paramLabel = "SRC... DST",
        hideParamSyntax = true,
        description = "Paths or globs; then the new path, or a folder to move them into.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) {
      List<Transfer> moves = transfers(gfs, paths);
      hintingAtForce(
          () ->
              inBatches(
                  gfs,
                  moves,
                  (batch, move) ->
                      batch
                          .mkdirs(GfsPaths.parent(move.target()))
                          .rename(move.source().path(), move.target(), force)));
    }
  }

  @Command(
      name = "cp",
      description = "Copy files and folders. Copies share the stored data until they are changed.",
      footer = "  quarry fs cp '/data/*.csv' /archive/")
  static final class Copy extends Replacing {
    @Parameters(
        arity = "2..*",
        paramLabel = "SRC... DST",
        hideParamSyntax = true,
        description = "Paths or globs; then the copy's path, or a folder to copy them into.")
    private List<String> paths = List.of();

    @Option(
        names = {"-r", "-R"},
        description = "Accepted for habit's sake: folders are always copied whole.")
    boolean recursive;

    @Override
    void run(Gfs gfs) {
      List<Transfer> copies = transfers(gfs, paths);
      hintingAtForce(
          () ->
              Parallel.forEach(
                  copies,
                  Math.min(copies.size(), 8),
                  copy -> gfs.copy(copy.source().path(), copy.target(), force)));
    }
  }

  @Command(
      name = "snapshot",
      description =
          "Copy a file or a tree as it is at one moment, with its owners, modes and times.",
      footer = "  quarry fs snapshot /data /snapshots/monday")
  static final class Snapshot extends Replacing {
    @Parameters(index = "0", paramLabel = "SRC", description = "A file or a folder.")
    private String source = "";

    @Parameters(index = "1", paramLabel = "DST", description = "The snapshot's own path.")
    private String target = "";

    @Override
    void run(Gfs gfs) {
      hintingAtForce(() -> gfs.snapshot(source, target, force));
    }
  }
}
