package dev.quarry.cli.shell;

import picocli.CommandLine.Option;

/** A command that reports, and so can do that as JSON. */
public abstract class ReportingCommand extends Subcommand {
  @Option(names = "--json", description = "Print JSON.")
  protected boolean json;
}
