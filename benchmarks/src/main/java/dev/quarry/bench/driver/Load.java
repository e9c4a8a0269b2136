package dev.quarry.bench.driver;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A closed loop: each thread calls the operation again as soon as its last call returns. */
public final class Load {
  /** One call. Each thread numbers its calls from 0. */
  public interface Operation {
    void call(int thread, int index) throws Exception;
  }

  /** How many calls each thread made, and how long they all took. */
  public record Result(List<Integer> calls, double seconds) {
    public long total() {
      return calls.stream().mapToLong(Integer::longValue).sum();
    }

    public double perSecond() {
      return total() / seconds;
    }
  }

  private Load() {}

  /** Each thread goes on for this long, and calls at least once. */
  public static Result during(Duration time, int threads, Operation operation) throws Exception {
    long end = System.nanoTime() + time.toNanos();
    return run(threads, index -> index == 0 || System.nanoTime() < end, operation);
  }

  public static Result times(int callsEach, int threads, Operation operation) throws Exception {
    return run(threads, index -> index < callsEach, operation);
  }

  private static Result run(int threads, IntPredicate goesOn, Operation operation)
      throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      long began = System.nanoTime();
      List<Future<Integer>> loops =
          IntStream.range(0, threads)
              .mapToObj(thread -> pool.submit(() -> loop(thread, goesOn, operation)))
              .toList();
      List<Integer> calls = new ArrayList<>();
      for (Future<Integer> loop : loops) {
        calls.add(loop.get());
      }
      return new Result(calls, (System.nanoTime() - began) / 1e9);
    } finally {
      pool.shutdownNow();
    }
  }

  private static int loop(int thread, IntPredicate goesOn, Operation operation) throws Exception {
    int index = 0;
    while (goesOn.test(index)) {
      operation.call(thread, index++);
    }
    return index;
  }
}
