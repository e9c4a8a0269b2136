package dev.quarry.cli;

import dev.quarry.cli.cluster.ClusterCommands;
import dev.quarry.cli.cluster.NodeCommands;
import dev.quarry.cli.demo.DemoCommand;
import dev.quarry.cli.fs.FsCommands;
import dev.quarry.cli.job.JobCommands;
import dev.quarry.cli.lock.LockCommands;
import dev.quarry.cli.shell.Installation;
import dev.quarry.cli.shell.Output;
import dev.quarry.cli.shell.Shell;
import dev.quarry.cli.shell.Subcommands;
import dev.quarry.cli.user.UserCommands;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root of all commands. */
@Command(
    name = "quarry",
    description = "Store large files and run batch jobs over them, on one machine or many.",
    footer = {"  quarry cluster start", "  quarry cluster status"})
@Subcommands({
  DemoCommand.class,
  ClusterCommands.class,
  FsCommands.class,
  JobCommands.class,
  LockCommands.class,
  NodeCommands.class,
  UserCommands.class,
  CompletionCommand.class,
})
public final class Quarry {
  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  public static void main(String[] arguments) {
    // Netty would otherwise try other logging libraries when a command runs with logging off.
    InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    Output out =
        new Output(new FileOutputStream(FileDescriptor.out), Installation.outputGoesToTerminal());
    System.exit(Shell.execute(Quarry.class, out, arguments));
  }
}
