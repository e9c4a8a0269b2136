package dev.quarry.bench.harness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs benchmarks one system at a time, Quarry first. A failure costs only its own part. */
public final class Runner {
  /** Whose parts to run. */
  public enum Side {
    QUARRY,
    PEERS
  }

  private final Sandbox root;
  private final Results results;

  public Runner(Sandbox root, Results results) {
    this.root = root;
    this.results = results;
  }

  public void run(List<Benchmark> benchmarks, Set<Side> sides) {
    List<Benchmark.Part<?>> parts = new ArrayList<>();
    benchmarks.forEach(benchmark -> parts.addAll(benchmark.parts));
    parts.stream()
        .<Setup<?>>map(Benchmark.Part::setup)
        .distinct()
        .filter(setup -> sides.contains(side(setup)))
        .sorted(Comparator.comparing(Runner::side))
        .forEachOrdered(setup -> runOn(setup, parts));
  }

  private <S> void runOn(Setup<S> setup, List<Benchmark.Part<?>> parts) {
    Deque<Benchmark.Part<S>> waiting = partsOn(setup, parts);
    // After a failure the system is in doubt, so the remaining parts get a new one.
    while (!waiting.isEmpty()) {
      Benchmark.Part<S> part = begin(waiting);
      try (Sandbox sandbox = root.child()) {
        S system = setup.starter.start(sandbox);
        while (true) {
          part.work().run(system, new Trial(results, part.benchmark(), setup.system, name -> name));
          results.confirm();
          if (waiting.isEmpty()) {
            break;
          }
          part = begin(waiting);
        }
      } catch (Exception e) {
        results.fail(part.benchmark(), setup.system, e);
      }
    }
  }

  private <S> Benchmark.Part<S> begin(Deque<Benchmark.Part<S>> waiting) {
    Benchmark.Part<S> part = waiting.remove();
    results.note(part.benchmark() + " on " + part.setup().system);
    return part;
  }

  @SuppressWarnings("unchecked") // A part has the type of its setup.
  private static <S> Deque<Benchmark.Part<S>> partsOn(
      Setup<S> setup, List<Benchmark.Part<?>> parts) {
    return parts.stream()
        .filter(part -> part.setup().equals(setup))
        .map(part -> (Benchmark.Part<S>) part)
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  private static Side side(Setup<?> setup) {
    return setup.isQuarry() ? Side.QUARRY : Side.PEERS;
  }
}
