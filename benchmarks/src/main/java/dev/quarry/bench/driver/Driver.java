package dev.quarry.bench.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** What a driver, which is a client in a JVM of its own, shares with the run that started it. */
public final class Driver {
  public static final String SCALE_VARIABLE = "BENCHMARK_SCALE";
  public static final String DATA_VARIABLE = "BENCHMARK_DATA";

  /** Starts a line of output that goes on with a figure's name, a tab and a value. */
  public static final String SAMPLE = "sample\t";

  public static final int ROUNDS = 3;

  /** On few cores, the compilers of a client and its servers need about this long. */
  private static final Duration WARM_UP = Duration.ofSeconds(10);

  /** Work that may fail in any way. */
  public interface Action {
    void run() throws Exception;
  }

  /** One round of a workload. Rounds are numbered from 0, with those that warm up. */
  public interface Round {
    void run(int number, BiConsumer<String, Double> samples) throws Exception;
  }

  private Driver() {}

  /** Runs a driver and ends its JVM, whatever threads a client has left. */
  public static void exitAfter(Action work) {
    try {
      work.run();
      System.exit(0);
    } catch (Exception e) {
      e.printStackTrace(System.err);
      System.exit(1);
    }
  }

  /** Runs rounds until they are warm, and then those whose samples count. */
  public static void rounds(Round round) throws Exception {
    int number = 0;
    long warm = System.nanoTime() + scaled(WARM_UP).toNanos();
    do {
      round.run(number++, (figure, value) -> {});
    } while (System.nanoTime() < warm);
    for (int i = 0; i < ROUNDS; i++) {
      round.run(number++, Driver::report);
    }
  }

  public static void report(String figure, double value) {
    System.out.println(SAMPLE + figure + "\t" + value);
  }

  public static long scaled(long amount) {
    String scale = System.getenv().getOrDefault(SCALE_VARIABLE, "1");
    return Math.max(1, Math.round(amount * Double.parseDouble(scale)));
  }

  public static Duration scaled(Duration time) {
    return Duration.ofNanos(scaled(time.toNanos()));
  }

  /** The folder in which the servers keep their data. */
  public static Path dataFolder() {
    return Path.of(Objects.requireNonNull(System.getenv(DATA_VARIABLE), DATA_VARIABLE));
  }

  public static double seconds(Action work) throws Exception {
    long began = System.nanoTime();
    work.run();
    return (System.nanoTime() - began) / 1e9;
  }

  /** Fails the benchmark unless its output is as it should be. */
  public static void check(boolean right, String otherwise) {
    if (!right) {
      throw new IllegalStateException(otherwise);
    }
  }

  public static void checkEqual(String what, Object expected, Object actual) {
    check(expected.equals(actual), what + ": expected " + expected + ", but found " + actual);
  }

  /** Polls a condition, and fails if it does not hold in time. */
  public static void await(String what, Duration patience, Callable<Boolean> condition)
      throws Exception {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!condition.call()) {
      check(System.nanoTime() < deadline, "gave up waiting until " + what);
      TimeUnit.MILLISECONDS.sleep(10);
    }
  }

  /** Writes out all dirty pages, so that what is timed next does not pay for them. */
  public static void flushDisks() throws IOException, InterruptedException {
    check(new ProcessBuilder("sync").start().waitFor() == 0, "sync failed");
  }
}
