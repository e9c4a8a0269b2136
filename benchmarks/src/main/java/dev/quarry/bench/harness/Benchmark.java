package dev.quarry.bench.harness;

import dev.quarry.bench.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Work for each of several systems, and the rows in which their figures meet. */
public final class Benchmark {
  /** What one system does. It throws if its output is wrong. */
  public interface Work<S> {
    void run(S system, Trial trial) throws Exception;
  }

  record Part<S>(String benchmark, Setup<S> setup, Work<S> work) {}

  private final String name;
  private final String description;
  final List<Part<?>> parts = new ArrayList<>();
  final List<Row> rows = new ArrayList<>();

  public Benchmark(String name, String description) {
    this.name = name;
    this.description = description;
  }

  public String name() {
    return name;
  }

  public String description() {
    return description;
  }

  public <S> Benchmark on(Setup<S> setup, Work<S> work) {
    parts.add(new Part<>(name, setup, work));
    return this;
  }

  /** Does the work once in each round, each time on a system of its own. */
  public <S> Benchmark onEachNew(Supplier<Setup<S>> setup, Work<S> work) {
    for (int round = 0; round < Driver.ROUNDS; round++) {
      on(setup.get(), work);
    }
    return this;
  }

  public Benchmark row(Row row) {
    rows.add(row);
    return this;
  }
}
