package dev.quarry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.cli.node.Roles;
import dev.quarry.cli.shell.CommandTree;
import dev.quarry.common.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Keeps docs/reference.md equal to the commands' help. */
class ReferenceTest {
  private static final Path REFERENCE = Path.of("../docs/reference.md");
  private static final String UPDATE =
      "mvn -Dquick -pl cli -am verify -Dtest=ReferenceTest -Dupdate";

  /** The options that the page lists only once. */
  private static final Pattern SHARED_OPTIONS =
      Pattern.compile("(?s) +--cluster=PATH .*?Show this help\\.\n");

  private final CommandLine root = CommandTree.whole(Quarry.class);

  @Test
  void everyHelpHasAnExample() {
    assertThat(commands(root))
        .allSatisfy(
            command ->
                assertThat(command.getUsageMessage())
                    .containsPattern("(?s)\nExamples?:\n.*quarry "));
  }

  @Test
  void theReferenceIsCurrent() throws IOException {
    if (Boolean.getBoolean("update")) {
      Files.writeString(REFERENCE, render());
    }
    assertThat(REFERENCE).as("To update it: " + UPDATE).usingCharset(UTF_8).hasContent(render());
  }

  private String render() {
    StringBuilder page = new StringBuilder("# Reference\n\n");
    page.append("<!-- Generated from the help by: ").append(UPDATE).append(" -->\n\n");
    page.append(
        """
        Every command takes `--cluster`, `--verbose` and `--help`. Data goes to standard output, and
        messages and progress to standard error. The exit status is 0 when done, 1 on failure and 2
        for wrong usage. Sizes are written `64MB` (powers of 1024) and durations `30s` or `7d`.
        """);
    for (CommandLine command : commands(root).toList()) {
      String name = command.getCommandSpec().qualifiedName();
      String help = command.getUsageMessage();
      page.append(name.split(" ").length > 2 ? "\n### " : "\n## ").append(name);
      page.append("\n\n```text\n");
      page.append(command == root ? help : SHARED_OPTIONS.matcher(help).replaceAll(""));
      page.append("```\n");
    }
    page.append(
        "\n## Settings\n\nChange them with `--set KEY=VALUE` of `cluster start` or `cluster config`.\n\n");
    page.append("| Setting | Default | Meaning |\n| --- | --- | --- |\n");
    for (Setting<?> setting : Roles.settings()) {
      page.append(
          "| `%s` | %s | %s |\n"
              .formatted(setting.name(), setting.defaultText(), setting.meaning()));
    }
    return page.toString();
  }

  private static Stream<CommandLine> commands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().distinct().flatMap(ReferenceTest::commands));
  }
}
