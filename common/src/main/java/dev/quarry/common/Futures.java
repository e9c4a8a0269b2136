package dev.quarry.common;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Joins asynchronous code to blocking code. */
public final class Futures {
  private Futures() {}

  /** Waits for a result, and throws a failure as {@link QuarryException}. */
  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException | CancellationException e) {
      throw QuarryException.from(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw QuarryException.from(e);
    }
  }

  /** Waits until the future ends, however it ends, or until the time is up. */
  public static void awaitEnd(Future<?> future, Duration longest) {
    try {
      future.get(longest.toNanos(), NANOSECONDS);
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      // The caller looks at the future itself if it cares.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw QuarryException.from(e);
    }
  }

  /** Runs blocking work, which may throw anything, on the executor. */
  public static <T> CompletableFuture<T> supply(Executor executor, Callable<T> work) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.call();
          } catch (Exception e) {
            throw QuarryException.from(e);
          }
        },
        executor);
  }

  /** All results in order, or a failure if any failed, once every future has ended. */
  public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }

  /** Starts work for a key, unless the map shows work under way, which the caller then joins. */
  public static <K, T> CompletableFuture<T> shared(
      ConcurrentMap<K, CompletableFuture<T>> underWay, K key, Supplier<CompletableFuture<T>> work) {
    CompletableFuture<Boolean> start = new CompletableFuture<>();
    CompletableFuture<T> mine =
        start.thenCompose(go -> work.get()).whenComplete((result, failure) -> underWay.remove(key));
    CompletableFuture<T> earlier = underWay.putIfAbsent(key, mine);
    if (earlier != null) {
      return earlier;
    }
    start.complete(true);
    return mine;
  }

  /** Completes after the delay, on a timer thread that what follows must not block. */
  public static CompletableFuture<Duration> after(Duration delay) {
    return new CompletableFuture<Duration>().completeOnTimeout(delay, delay.toNanos(), NANOSECONDS);
  }
}
