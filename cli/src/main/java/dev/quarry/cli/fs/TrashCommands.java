package dev.quarry.cli.fs;

import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.Batch;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsAdmin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that delete, and that take deletions back. */
final class TrashCommands {
  private TrashCommands() {}

  @Command(
      name = "rm",
      description = "Move files or folders to the trash.",
      footer = {"  quarry fs rm -r /data/old", "  quarry fs rm --skip-trash '/tmp/*.part'"})
  static final class Remove extends FsCommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Paths or globs.")
    private List<String> paths = List.of();

    @Option(
        names = {"-r", "-R", "--recursive"},
        description = "Remove folders with all that is in them.")
    private boolean recursive;

    @Option(
        names = {"-f", "--force"},
        description = "Ignore paths that name nothing.")
    private boolean force;

    @Option(names = "--skip-trash", description = "Delete for good, and free the space.")
    private boolean skipTrash;

    @Override
    void run(Gfs gfs) {
      List<FileStatus> found =
          force
              ? paths.stream().flatMap(path -> gfs.glob(path).stream()).toList()
              : expand(gfs, paths);
      // Deepest first, as one path may be inside another.
      Set<String> doomed = new TreeSet<>(Comparator.reverseOrder());
      for (FileStatus entry : found) {
        if (entry.entries() > 0 && !recursive) {
          throw new QuarryException(
              ErrorCode.NOT_EMPTY, entry.path() + " is a folder that is not empty; -r removes it");
        }
        doomed.add(entry.path());
      }
      inBatches(
          gfs,
          doomed,
          skipTrash
              ? (batch, path) -> batch.delete(path, recursive)
              : (batch, path) -> batch.trash(path, recursive));
    }
  }

  @Command(
      name = "restore",
      description = "Bring back what last went to the trash from a path.",
      footer = "  quarry fs restore /data/old")
  static final class Restore extends FsCommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "PATH",
        description = "As 'quarry fs trash' shows it. Nothing may be there now.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) {
      inBatches(gfs, paths, Batch::restore);
    }
  }

  @Command(
      name = "trash",
      description = "List what you have in the trash. An administrator sees everyone's.",
      footer = {"  quarry fs trash", "  quarry fs trash --empty"})
  static final class Show extends FsCommand.Reporting {
    record Item(String path, String type, long size, String deleted) {}

    @Option(names = "--empty", description = "Delete it all for good.")
    private boolean empty;

    @Override
    void run(Gfs gfs) {
      List<Item> items = new ArrayList<>();
      Consumer<GfsAdmin.Trashed> collect =
          trashed -> {
            Entry entry = Entry.of(trashed.status());
            items.add(
                new Item(entry.path(), entry.type(), entry.size(), trashed.deleted().toString()));
          };
      if (empty) {
        gfs.admin().emptyTrash(collect);
      } else {
        gfs.admin().listTrash(collect);
      }
      if (json) {
        out().json(items);
      } else if (empty) {
        Messages.note(
            "Deleted "
                + items.size()
                + " items, "
                + Units.formatSize(items.stream().mapToLong(Item::size).sum()));
      } else {
        TextTable table = new TextTable("DELETED", "TYPE", "SIZE", "PATH").alignRight(2);
        items.forEach(
            item ->
                table.row(item.deleted(), item.type(), Units.formatSize(item.size()), item.path()));
        table.print(out());
      }
    }
  }
}
