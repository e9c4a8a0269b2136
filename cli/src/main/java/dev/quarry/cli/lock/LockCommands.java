package dev.quarry.cli.lock;

import dev.quarry.cli.shell.Subcommands;
import picocli.CommandLine.Command;

/** The {@code lock} group. */
@Command(
    name = "lock",
    description = "Take locks, and keep small files that machines must agree on.",
    footer = "  quarry lock run /cron/backup -- ./backup.sh")
@Subcommands({
  RunCommand.class,
  CheckCommand.class,
  ListCommand.class,
  FileCommands.Cat.class,
  FileCommands.Write.class,
  FileCommands.Remove.class,
  FileCommands.Mkdir.class,
  FileCommands.Chmod.class,
  WatchCommand.class
})
public final class LockCommands {}
