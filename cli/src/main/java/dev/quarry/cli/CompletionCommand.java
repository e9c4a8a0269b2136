package dev.quarry.cli;

import dev.quarry.cli.shell.CommandTree;
import dev.quarry.cli.shell.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print the script that completes quarry's commands in bash and zsh.",
    footer = "  source <(quarry completion)")
final class CompletionCommand extends Subcommand {
  @Override
  protected void run() {
    out().text(AutoComplete.bash("quarry", CommandTree.whole(Quarry.class)));
  }
}
