package dev.quarry.bench.harness;

import com.google.common.math.Quantiles;
import dev.quarry.cli.shell.Output;
import dev.quarry.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The outcome of a run, as a table or as JSON. */
public record Report(double scale, List<Line> rows, List<Results.Failure> failures) {
  /** A figure, which is the median or the best of its samples. */
  public record Figure(String system, double value, double min, double max, List<Double> samples) {}

  /** A row with its figures. A ratio above 1 favours Quarry. What was not measured is null. */
  public record Line(
      String benchmark,
      String figure,
      String unit,
      @Nullable Figure quarry,
      @Nullable Figure peer,
      @Nullable Double ratio,
      @Nullable Double targetRatio,
      @Nullable Double limit,
      @Nullable Boolean met) {}

  public static Report of(double scale, List<Benchmark> benchmarks, Results results) {
    List<Line> lines = new ArrayList<>();
    for (Benchmark benchmark : benchmarks) {
      Set<String> shown = new HashSet<>();
      for (Row row : benchmark.rows) {
        Line line = line(benchmark.name(), row, results);
        // Without its peer, a later row of the same figure would only repeat the first.
        boolean first = shown.add(row.figure());
        if (line.peer() != null || (first && line.quarry() != null)) {
          lines.add(line);
        }
      }
    }
    return new Report(scale, lines, results.failures());
  }

  public void print(Output out) {
    TextTable table =
        new TextTable("BENCHMARK", "FIGURE", "UNIT", "QUARRY", "PEER", "", "RATIO", "TARGET", "MET")
            .alignRight(6, 7);
    for (Line line : rows) {
      table.row(
          line.benchmark(),
          line.figure(),
          line.unit(),
          cell(line.quarry()),
          line.peer() == null ? "" : line.peer().system(),
          cell(line.peer()),
          times(line.ratio()),
          line.limit() == null ? times(line.targetRatio()) : "<= " + number(line.limit()),
          line.met() == null ? "" : line.met() ? "yes" : "NO");
    }
    table.print(out);
    if (scale != 1) {
      out.line("At scale " + scale + " the figures say nothing about the targets.");
    }
    for (Results.Failure failure : failures) {
      String reason = failure.reason().lines().findFirst().orElse("");
      out.line("FAILED: " + failure.benchmark() + " on " + failure.system() + ": " + reason);
    }
  }

  static String number(double value) {
    String format = value >= 100 ? "%,.0f" : value >= 1 ? "%.2f" : "%.3f";
    return String.format(Locale.ROOT, format, value);
  }

  private static Line line(String benchmark, Row row, Results results) {
    Results.Series own = new Results.Series(benchmark, Setup.QUARRY, row.figure());
    Figure quarry = figure(Setup.QUARRY, results.of(own), false, row.unit());
    Double target = row.target();
    String unit = row.unit().symbol;
    Row.Peer against = row.peer();
    if (against == null) {
      Boolean met = (quarry == null || target == null) ? null : quarry.value() <= target;
      return new Line(benchmark, row.figure(), unit, quarry, null, null, null, target, met);
    }
    Results.Series theirs = new Results.Series(benchmark, against.system(), against.figure());
    String label =
        against.system()
            + (against.figure().equals(row.figure()) ? "" : ", " + against.figure())
            + (against.best() ? ", best" : "");
    Figure peer = figure(label, results.of(theirs), against.best(), row.unit());
    Double ratio = null;
    if (quarry != null && peer != null) {
      ratio =
          row.unit().moreIsBetter ? quarry.value() / peer.value() : peer.value() / quarry.value();
    }
    Boolean met = (ratio == null || target == null) ? null : ratio >= target;
    return new Line(benchmark, row.figure(), unit, quarry, peer, ratio, target, null, met);
  }

  private static @Nullable Figure figure(
      String system, List<Double> samples, boolean best, Unit unit) {
    if (samples.isEmpty()) {
      return null;
    }
    double min = Collections.min(samples);
    double max = Collections.max(samples);
    double value = best ? (unit.moreIsBetter ? max : min) : Quantiles.median().compute(samples);
    return new Figure(system, value, min, max, samples);
  }

  private static String cell(@Nullable Figure figure) {
    if (figure == null) {
      return "";
    }
    String spread = " (" + number(figure.min()) + " to " + number(figure.max()) + ")";
    return number(figure.value()) + (figure.samples().size() > 1 ? spread : "");
  }

  private static String times(@Nullable Double ratio) {
    return ratio == null ? "" : String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
