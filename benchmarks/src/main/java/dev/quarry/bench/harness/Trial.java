package dev.quarry.bench.harness;

import com.google.common.base.Splitter;
import dev.quarry.bench.driver.Driver;
import java.util.List;
import java.util.function.UnaryOperator;

/** Takes the samples of one system in one benchmark. */
public final class Trial {
  private final Results results;
  private final String benchmark;
  private final String system;
  private final UnaryOperator<String> naming;

  Trial(Results results, String benchmark, String system, UnaryOperator<String> naming) {
    this.results = results;
    this.benchmark = benchmark;
    this.system = system;
    this.naming = naming;
  }

  /** For a system that runs on top of the one that was set up. */
  public Trial as(String otherSystem) {
    return new Trial(results, benchmark, otherSystem, naming);
  }

  /** Puts a word before the names of figures. */
  public Trial qualified(String word) {
    return new Trial(results, benchmark, system, figure -> word + " " + figure);
  }

  public void record(String figure, double value) {
    results.add(new Results.Series(benchmark, system, naming.apply(figure)), value);
  }

  /** Records a line of a driver's output, if it is a sample. */
  public void accept(String line) {
    if (line.startsWith(Driver.SAMPLE)) {
      List<String> fields = Splitter.on('\t').splitToList(line);
      record(fields.get(1), Double.parseDouble(fields.get(2)));
    }
  }
}
