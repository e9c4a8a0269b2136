package dev.quarry.cli.cluster;

import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Subcommand;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "stop",
    description = "Stop a cluster's nodes on this machine. Its data stays.",
    footer = "  quarry cluster stop --cluster /srv/quarry")
final class StopCommand extends Subcommand {
  @Override
  protected void run() throws IOException {
    int stopped = new LocalCluster(cluster()).stop();
    Messages.note(stopped == 0 ? "No node was running." : "Stopped " + cluster() + ".");
  }
}
