package dev.quarry.cli.cluster;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = {
      "Start a cluster on this machine, creating it if need be.",
      "Starts only the nodes that are down, and returns once the cluster takes writes."
    },
    footer = {
      "  quarry cluster start",
      "  quarry cluster start --cluster /srv/quarry --masters 3 --workers 5",
      "  quarry cluster start --set gfs.chunk-size=1MB"
    })
final class StartCommand extends Subcommand {
  private static final int MAX_WORKERS = 64;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many workers, from 1 to 64. Default: 3, or as many as before.")
  private @Nullable Integer workers;

  @Option(
      names = "--masters",
      paramLabel = "N",
      description = "How many masters: 1, 3 or 5. Default: 1, or as many as before.")
  private @Nullable Integer masters;

  @Option(
      names = "--racks",
      paramLabel = "N",
      description = "Over how many racks to spread new workers, for trying placement out.")
  private int racks = 1;

  @Option(
      names = "--disk",
      paramLabel = "DIR",
      description =
          "Where new workers keep chunks. Give it once for each disk. Default: the cluster's folder.")
  private List<Path> disks = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Change a setting for good. 'quarry cluster config' lists them.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Override
  protected void run() throws IOException {
    if (masters != null && !List.of(1, 3, 5).contains(masters)) {
      throw Exit.usage("--masters must be 1, 3 or 5");
    }
    if (workers != null && (workers < 1 || workers > MAX_WORKERS)) {
      throw Exit.usage("--workers must be between 1 and " + MAX_WORKERS);
    }
    if (racks < 1) {
      throw Exit.usage("--racks must be at least 1");
    }
    for (Path disk : disks) {
      if (!Files.isDirectory(disk) || disk.toAbsolutePath().toString().contains(",")) {
        throw Exit.usage(
            "--disk " + disk + " must be a folder that exists, with no comma in its path");
      }
    }
    ConfigCommand.checkTyped(settings);
    List<String> started =
        new LocalCluster(cluster())
            .start(new Shape(count(masters), count(workers), racks, disks, settings));
    Messages.note(
        started.isEmpty()
            ? "All nodes of " + cluster() + " are running already."
            : "Started " + String.join(", ", started) + " in " + cluster() + ".");
  }

  private static OptionalInt count(@Nullable Integer given) {
    return given == null ? OptionalInt.empty() : OptionalInt.of(given);
  }
}
