package dev.quarry.cli.shell;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Builds picocli's model of the commands, and gives each the options that all share. */
public final class CommandTree {
  static final String CLUSTER = "--cluster";
  static final String VERBOSE = "--verbose";

  private static final int HELP_COLUMNS = 100;

  private CommandTree() {}

  /** Every command, as help and completion need. */
  public static CommandLine whole(Class<?> root) {
    return along(root, List.of());
  }

  /** The commands that the arguments name. A group where they name none gets all its own. */
  static CommandLine along(Class<?> root, List<String> arguments) {
    return build(root, arguments)
        .registerConverter(Duration.class, new Quantities.Time())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(HELP_COLUMNS)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF));
  }

  private static CommandLine build(Class<?> type, List<String> arguments) {
    CommandLine command = new CommandLine(type);
    CommandSpec spec = command.getCommandSpec();
    addSharedOptions(spec);
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .footerHeading(spec.usageMessage().footer().length == 1 ? "%nExample:%n" : "%nExamples:%n");
    Subcommands group = type.getAnnotation(Subcommands.class);
    if (group != null) {
      addChildren(command, group.value(), arguments);
    }
    return command;
  }

  private static void addChildren(CommandLine group, Class<?>[] children, List<String> arguments) {
    int word = 0;
    while (word < arguments.size() && isSharedOption(arguments.get(word))) {
      word += arguments.get(word).equals(CLUSTER) ? 2 : 1;
    }
    if (word < arguments.size()) {
      for (Class<?> child : children) {
        if (requireNonNull(child.getAnnotation(Command.class)).name().equals(arguments.get(word))) {
          group.addSubcommand(build(child, arguments.subList(word + 1, arguments.size())));
          return;
        }
      }
    }
    for (Class<?> child : children) {
      group.addSubcommand(build(child, List.of()));
    }
  }

  private static boolean isSharedOption(String argument) {
    return argument.startsWith(CLUSTER) || argument.equals(VERBOSE);
  }

  private static void addSharedOptions(CommandSpec spec) {
    spec.addOption(
        OptionSpec.builder(CLUSTER)
            .type(Path.class)
            .paramLabel("PATH")
            .description(
                "A cluster's folder or a client profile.",
                "Default: $QUARRY_CLUSTER, else ~/.quarry/cluster.")
            .build());
    spec.addOption(
        OptionSpec.builder(VERBOSE).description("Show the stack trace of an error.").build());
    spec.addOption(
        OptionSpec.builder("--help").usageHelp(true).description("Show this help.").build());
  }
}
