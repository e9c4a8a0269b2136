package dev.quarry.cli.cluster;

import dev.quarry.cli.fs.FleetCommands;
import dev.quarry.cli.shell.Subcommands;
import picocli.CommandLine.Command;

/** The {@code cluster} group. */
@Command(
    name = "cluster",
    description = "Start, stop, inspect and configure a cluster.",
    footer = "  quarry cluster start --workers 3")
@Subcommands({
  StartCommand.class,
  StopCommand.class,
  StatusCommand.class,
  ConfigCommand.class,
  FleetCommands.Decommission.class,
  FleetCommands.Rebalance.class
})
public final class ClusterCommands {}
