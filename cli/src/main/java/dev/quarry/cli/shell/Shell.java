package dev.quarry.cli.shell;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.base.Utf8;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns whatever happens into a short message and an exit status. */
public final class Shell {
  private Shell() {}

  public static int execute(Class<?> root, Output out, String... arguments) {
    try (Invocation invocation = new Invocation(out)) {
      try {
        try {
          checkEncoding(arguments);
          run(CommandTree.along(root, List.of(arguments)).parseArgs(arguments), invocation);
        } finally {
          out.flush();
        }
        return Exit.DONE;
      } catch (IOException | RuntimeException | Error e) {
        return report(e, invocation);
      }
    }
  }

  /** Java silently replaces bytes that are not UTF-8, which would change a name. */
  private static void checkEncoding(String[] arguments) throws IOException {
    for (String argument : arguments) {
      if (argument.contains("\uFFFD")
          && !Utf8.isWellFormed(Files.readAllBytes(Path.of("/proc/self/cmdline")))) {
        throw Exit.usage("'" + argument + "' is not valid UTF-8");
      }
    }
  }

  private static void run(ParseResult root, Invocation invocation) throws IOException {
    CommandSpec chosen = root.commandSpec();
    for (ParseResult level = root; level != null; level = level.subcommand()) {
      chosen = level.commandSpec();
      if (level.isUsageHelpRequested()) {
        invocation.out.text(chosen.commandLine().getUsageMessage());
        return;
      }
      if (level.isVersionHelpRequested()) {
        invocation.out.line("quarry " + Installation.version());
        return;
      }
      invocation.cluster = level.matchedOptionValue(CommandTree.CLUSTER, invocation.cluster);
      invocation.verbose |= level.hasMatchedOption(CommandTree.VERBOSE);
    }
    if (!(chosen.userObject() instanceof Subcommand command)) {
      System.err.print(chosen.commandLine().getUsageMessage());
      throw Exit.usage("");
    }
    command.runIn(invocation);
  }

  private static int report(Throwable thrown, Invocation invocation) {
    if (invocation.out.isReaderGone()) {
      return Exit.DONE;
    }
    if (invocation.isInterrupted()) {
      return Exit.FAILED;
    }
    if (thrown instanceof ParameterException wrong) {
      reportUsage(wrong);
      return Exit.USAGE;
    }
    if (thrown instanceof Exit exit) {
      if (!Strings.isNullOrEmpty(exit.getMessage())) {
        Messages.error(exit.getMessage());
      }
      return exit.status();
    }
    QuarryException failure = QuarryException.from(thrown);
    Messages.error(failure.getMessage());
    if (invocation.verbose) {
      Throwables.getStackTraceAsString(thrown)
          .lines()
          .forEach(line -> Messages.note(line.replace("\t", "  ")));
    } else if (failure.code() == ErrorCode.INTERNAL) {
      Messages.note("This is a fault in Quarry; --verbose shows where.");
    }
    return Exit.FAILED;
  }

  private static void reportUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    String problem = String.valueOf(wrong.getMessage());
    if (wrong instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        Set<String> options = command.getCommandSpec().optionsMap().keySet();
        problem = unknown("option", word, options);
      } else if (!command.getSubcommands().isEmpty()) {
        problem = unknown("command", word, command.getSubcommands().keySet());
      }
    }
    Messages.error(problem);
    Messages.note("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
  }

  private static String unknown(String kind, String word, Set<String> known) {
    return "unknown "
        + kind
        + " '"
        + word
        + "'; did you mean "
        + Spelling.nearest(word, known)
        + "?";
  }
}
