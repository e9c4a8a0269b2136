package dev.quarry.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ShellTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final PrintStream realErr = System.err;

  @Command(name = "tool")
  @Subcommands({Echo.class, Crash.class})
  static final class Tool {}

  @Command(name = "echo")
  static final class Echo extends Subcommand {
    @Parameters List<String> words = List.of();

    @Option(names = "--wait")
    Duration wait = Duration.ZERO;

    @Override
    protected void run() {
      words.forEach(out()::line);
      out().line(cluster().getFileName() + " " + wait);
    }
  }

  @Command(name = "crash")
  static final class Crash extends Subcommand {
    @Override
    protected void run() throws IOException {
      throw new NoSuchFileException("two\nlines\u001b[2J");
    }
  }

  @BeforeEach
  void captureErrors() {
    System.setErr(new PrintStream(err, true, UTF_8));
  }

  @AfterEach
  void releaseErrors() {
    System.setErr(realErr);
  }

  @Test
  void sharedOptionsGoAnywhereAndArgumentsArriveAsTyped() {
    assertThat(run("--cluster", "crash", "echo", "@pom.xml", "${user.home}", "--wait=2m")).isZero();
    assertThat(run("echo", "--cluster=last")).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("@pom.xml\n${user.home}\ncrash PT2M\nlast PT0S\n");
  }

  @ParameterizedTest
  @CsvSource({
    "ecko, did you mean echo?",
    "echo --wiat 1s, did you mean --wait?",
    "echo --wait soon, not a duration"
  })
  void wrongUsageIsTwoLinesAndStatusTwo(String arguments, String phrase) {
    assertThat(run(arguments.split(" "))).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains(phrase, "--help").hasLineCount(2);
  }

  @Test
  void aFailureIsOneLineOfPlainTextUnlessMoreIsAskedFor() {
    assertThat(run("crash")).isOne();
    assertThat(err.toString(UTF_8))
        .isEqualTo("quarry: two\\nlines\\x1b[2J: no such file or folder\n");

    run("crash", "--verbose");
    assertThat(err.toString(UTF_8)).contains("at dev.quarry").doesNotContain("\u001b");
  }

  @Test
  void aTableLinesUpAndATerminalGetsNoControlCharacters() {
    Output terminal = new Output(out, true);
    new TextTable("NAME", "SIZE", "NOTE").alignRight(1).row("a\tb c", 7, "x").print(terminal);
    terminal.line("bell\u0007");

    assertThat(out.toString(UTF_8)).isEqualTo("NAME    SIZE  NOTE\na\\tb c     7  x\nbell\\x07\n");
  }

  private int run(String... arguments) {
    return Shell.execute(Tool.class, new Output(out, false), arguments);
  }
}
