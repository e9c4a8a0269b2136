package dev.quarry.cli.fs;

import dev.quarry.cli.shell.Subcommands;
import picocli.CommandLine.Command;

/** The {@code fs} group. */
@Command(
    name = "fs",
    description = "Store, read and manage files.",
    footer = {"  quarry fs put big.txt /data/", "  quarry fs ls -l /data"})
@Subcommands({
  PutCommand.class,
  GetCommand.class,
  ReadCommands.Cat.class,
  ListCommand.class,
  ReportCommands.Stat.class,
  NameCommands.Mkdir.class,
  NameCommands.Move.class,
  NameCommands.Copy.class,
  NameCommands.Snapshot.class,
  TrashCommands.Remove.class,
  TrashCommands.Restore.class,
  TrashCommands.Show.class,
  AppendCommand.class,
  ReadCommands.Tail.class,
  EditCommands.Write.class,
  EditCommands.Truncate.class,
  EditCommands.Concat.class,
  ReadCommands.Checksum.class,
  ReportCommands.DiskUsage.class,
  ReportCommands.DiskFree.class,
  ReportCommands.Locate.class,
  CheckCommand.class,
  AttributeCommands.SetReplication.class,
  AttributeCommands.ChangeMode.class,
  AttributeCommands.ChangeOwner.class,
  AttributeCommands.SetQuota.class
})
public final class FsCommands {}
