package dev.quarry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Report;
import dev.quarry.bench.harness.Results;
import dev.quarry.bench.harness.Runner;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.cli.shell.Output;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs benchmarks. Its script names the project's folder, and a scratch folder that it sweeps. */
@Command(
    name = "scripts/benchmark",
    description = "Measure Quarry and its peers side by side, one system at a time.",
    footer = "%nThe exit status is 1 if a benchmark failed, but not if it only missed a target.",
    sortOptions = false)
public final class Main implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Benchmarks or groups. Default: all but scale.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "List the benchmarks and their groups.")
  private boolean list;

  @Option(names = "--only", paramLabel = "quarry|peers", description = "Run one side alone.")
  private Runner.@Nullable Side only;

  @Option(names = "--scale", description = "Shrink sizes and times, as in 0.02, for a trial.")
  private double scale = 1;

  @Option(names = "--slow-peers", description = "Also run Hadoop's jobs where Spark is the mark.")
  private boolean slowPeers;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @SuppressWarnings("UnusedVariable") // picocli acts on it.
  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  private boolean help;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    if (!(scale > 0 && scale <= 100)) {
      throw new ParameterException(spec.commandLine(), "--scale must be above 0 and at most 100");
    }
    Path project = Path.of(System.getProperty("benchmark.project"));
    Sandbox root = new Sandbox(project, Path.of(System.getProperty("benchmark.scratch")), scale);
    Catalog catalog = new Catalog(root, slowPeers);
    Output out = new Output(System.out, true);
    if (list) {
      catalog.print(out);
      return 0;
    }
    List<Benchmark> chosen;
    try {
      chosen = catalog.select(names);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    Path saved = Files.createDirectories(project.resolve("benchmarks/results").resolve(now()));
    Report report = run(root, chosen, saved);
    if (json) {
      out.json(report);
    } else {
      report.print(out);
    }
    System.err.println("Saved in " + saved);
    return report.failures().isEmpty() ? 0 : 1;
  }

  private Report run(Sandbox root, List<Benchmark> chosen, Path saved) throws IOException {
    try (PrintStream log = open(saved, "log.txt");
        PrintStream table = open(saved, "table.txt");
        PrintStream data = open(saved, "results.json")) {
      long began = System.nanoTime();
      Results results =
          new Results(
              text -> {
                long seconds = NANOSECONDS.toSeconds(System.nanoTime() - began);
                String line = "%2d:%02d %s".formatted(seconds / 60, seconds % 60, text);
                System.err.println(line);
                log.println(line);
              });
      new Runner(root, results)
          .run(chosen, only == null ? EnumSet.allOf(Runner.Side.class) : EnumSet.of(only));
      Report report = Report.of(scale, chosen, results);
      report.print(new Output(table, true));
      new Output(data, true).json(report);
      return report;
    }
  }

  private static PrintStream open(Path folder, String name) throws IOException {
    return new PrintStream(Files.newOutputStream(folder.resolve(name)), true, UTF_8);
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(":", "");
  }
}
