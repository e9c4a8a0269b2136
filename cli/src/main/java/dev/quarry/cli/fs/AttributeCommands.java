package dev.quarry.cli.fs;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Quantities;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change what is recorded about files and folders. */
final class AttributeCommands {
  private AttributeCommands() {}

  /** A command that takes a value, and then the paths to give it to. */
  abstract static class OnPaths extends FsCommand {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "PATH",
        description = "Paths or globs.")
    List<String> paths = List.of();

    @Option(
        names = {"-R", "--recursive"},
        description = "Also change all that is below folders.")
    boolean recursive;

    Iterable<FileStatus> entries(Gfs gfs) {
      return descend(gfs, expand(gfs, paths), recursive);
    }
  }

  @Command(
      name = "chmod",
      description = "Change who may read and write.",
      footer = {"  quarry fs chmod 644 /data/big.txt", "  quarry fs chmod -R go+rX /data"})
  static final class ChangeMode extends OnPaths {
    @Parameters(index = "0", paramLabel = "MODE", description = "Octal, or letters as for chmod.")
    private String mode = "";

    @Override
    void run(Gfs gfs) {
      inBatches(
          gfs,
          entries(gfs),
          (batch, entry) ->
              batch.setMode(entry.path(), Modes.apply(mode, entry.mode(), entry.isFolder())));
    }
  }

  @Command(
      name = "chown",
      description = "Change the owner, which only an administrator may, or the group.",
      footer = "  quarry fs chown -R ada:research /home/ada")
  static final class ChangeOwner extends OnPaths {
    @Parameters(index = "0", paramLabel = "[OWNER][:GROUP]", description = "Either or both.")
    private String names = "";

    @Override
    void run(Gfs gfs) {
      List<String> parts = Splitter.on(':').limit(2).splitToList(names);
      String owner = parts.get(0);
      String group = parts.size() > 1 ? parts.get(1) : "";
      if (owner.isEmpty() && group.isEmpty()) {
        throw Exit.usage("name an owner, a group or both");
      }
      inBatches(
          gfs,
          entries(gfs),
          (batch, entry) -> {
            if (!group.isEmpty()) {
              batch.setGroup(entry.path(), group);
            }
            if (!owner.isEmpty()) {
              batch.setOwner(entry.path(), owner);
            }
          });
    }
  }

  @Command(
      name = "setrep",
      description = "Change how many replicas files have. The copying goes on in the background.",
      footer = "  quarry fs setrep 2 /data/scratch")
  static final class SetReplication extends FsCommand {
    @Parameters(index = "0", paramLabel = "N", description = "From 1 to 16.")
    private int replicas;

    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "PATH",
        description = "Paths or globs. A folder stands for all files below it.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) {
      if (replicas < 1) {
        throw Exit.usage("a file needs at least 1 replica");
      }
      Iterable<FileStatus> files =
          Iterables.filter(descend(gfs, expand(gfs, paths), true), entry -> !entry.isFolder());
      Parallel.forEach(files, 16, file -> gfs.setReplication(file.path(), replicas));
    }
  }

  @Command(
      name = "quota",
      description = "Show a folder's limits or, as an administrator, set them.",
      footer = "  quarry fs quota /home/ada --bytes 500GB --entries 1000000")
  static final class SetQuota extends FsCommand.Reporting {
    record Limits(
        String path,
        long bytes,
        @Nullable Long maxBytes,
        long entries,
        @Nullable Long maxEntries) {}

    @Parameters(paramLabel = "PATH", description = "The folder.")
    private String path = "";

    @Option(
        names = "--bytes",
        paramLabel = "SIZE",
        converter = Quantities.Size.class,
        description = "The most that its files may hold, before replication. 0: no limit.")
    private @Nullable Long bytes;

    @Option(
        names = "--entries",
        paramLabel = "N",
        description = "The most files and folders below it. 0: no limit.")
    private @Nullable Long entries;

    @Override
    void run(Gfs gfs) {
      FileStatus folder = gfs.stat(path);
      long maxBytes = Objects.requireNonNullElse(bytes, folder.quotaBytes());
      long maxEntries = Objects.requireNonNullElse(entries, folder.quotaEntries());
      if (maxEntries < 0) {
        throw Exit.usage("--entries cannot be negative");
      } else if (bytes != null || entries != null) {
        gfs.batch().setQuota(path, maxBytes, maxEntries).commit();
      }
      if (json) {
        out()
            .json(
                new Limits(
                    folder.path(),
                    folder.length(),
                    maxBytes == 0 ? null : maxBytes,
                    folder.entries(),
                    maxEntries == 0 ? null : maxEntries));
      } else {
        new TextTable("SIZE", "LIMIT", "ENTRIES", "LIMIT", "PATH")
            .row(
                Units.formatSize(folder.length()),
                maxBytes == 0 ? "none" : Units.formatSize(maxBytes),
                folder.entries(),
                maxEntries == 0 ? "none" : maxEntries,
                folder.path())
            .print(out());
      }
    }
  }
}
