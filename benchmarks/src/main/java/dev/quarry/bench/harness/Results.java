package dev.quarry.bench.harness;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The samples and failures of a run. Each is logged as it comes. */
public final class Results {
  record Series(String benchmark, String system, String figure) {}

  /** A part of a benchmark that did not finish, or whose output was wrong. */
  public record Failure(String benchmark, String system, String reason) {}

  private final Map<Series, List<Double>> samples = new HashMap<>();
  private final Map<Series, List<Double>> unchecked = new HashMap<>();
  private final List<Failure> failures = new ArrayList<>();
  private final Consumer<String> log;

  public Results(Consumer<String> log) {
    this.log = log;
  }

  public List<Failure> failures() {
    return List.copyOf(failures);
  }

  void note(String line) {
    log.accept(line);
  }

  void add(Series series, double value) {
    unchecked.computeIfAbsent(series, key -> new ArrayList<>()).add(value);
    note("  %s, %s: %s".formatted(series.system(), series.figure(), Report.number(value)));
  }

  /** Lets the samples of the part that just ended count. */
  void confirm() {
    unchecked.forEach(
        (series, values) -> samples.computeIfAbsent(series, k -> new ArrayList<>()).addAll(values));
    unchecked.clear();
  }

  /** Drops the samples of the part that just ended. */
  void fail(String benchmark, String system, Exception cause) {
    unchecked.clear();
    failures.add(new Failure(benchmark, system, cause.toString()));
    note("  FAILED: " + Throwables.getStackTraceAsString(cause));
  }

  List<Double> of(Series series) {
    return samples.getOrDefault(series, List.of());
  }
}
