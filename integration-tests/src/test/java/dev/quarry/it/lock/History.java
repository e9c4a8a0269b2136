package dev.quarry.it.lock;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.ValueResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.execution.HBClock;
import org.jetbrains.kotlinx.lincheck.execution.ResultWithClock;
import org.jetbrains.kotlinx.lincheck.verifier.linearizability.LinearizabilityVerifier;

/**
 * What some clients did to one register, judged by Lincheck. Its search is exponential, so keep
 * each history short: a long run is cut at moments when no call is under way.
 */
final class History {
  /** The specification. Lincheck calls it by reflection, and tells its states apart by equals. */
  public static final class Register {
    private long value;

    public long read() {
      return value;
    }

    public boolean write(long next) {
      value = next;
      return true;
    }

    public boolean compareAndSet(long expected, long next) {
      return value == expected && write(next);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Register register && register.value == value;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(value);
    }
  }

  private final long initial;
  private final List<List<Actor>> calls = new ArrayList<>();
  private final List<List<ResultWithClock>> results = new ArrayList<>();
  private final AtomicIntegerArray finished;

  History(int clients, long initial) {
    this.initial = initial;
    finished = new AtomicIntegerArray(clients);
    for (int i = 0; i < clients; i++) {
      calls.add(new ArrayList<>());
      results.add(new ArrayList<>());
    }
  }

  /** Makes a call, and notes its result and which calls had ended before it began. */
  <T> T record(int client, Supplier<T> call, String operation, Object... arguments) {
    HBClock before =
        new HBClock(IntStream.range(0, finished.length()).map(finished::get).toArray());
    T result = call.get();
    calls.get(client).add(actor(operation, arguments));
    results.get(client).add(new ResultWithClock(new ValueResult(result), before));
    finished.incrementAndGet(client);
    return result;
  }

  boolean isLinearizable() {
    return new LinearizabilityVerifier(Register.class)
        .verifyResults(
            new ExecutionScenario(List.of(actor("write", initial)), calls, List.of(), null),
            new ExecutionResult(List.of(new ValueResult(true)), results, List.of()));
  }

  @Override
  public String toString() {
    return "from " + initial + ", " + calls + " gave " + results;
  }

  private static Actor actor(String operation, Object... arguments) {
    Method method =
        Stream.of(Register.class.getMethods())
            .filter(candidate -> candidate.getName().equals(operation))
            .findFirst()
            .orElseThrow();
    return new Actor(method, List.of(arguments));
  }
}
