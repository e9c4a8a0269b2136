package dev.quarry.mr.master;

import dev.quarry.common.Futures;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Lets requests wait for the next time that something happens to a job. Thread-safe. */
final class Signals {
  private final Map<Long, CompletableFuture<Long>> next = new ConcurrentHashMap<>();

  /** Completes at the job's next signal, or after the timeout. */
  CompletableFuture<?> await(long job, Duration timeout) {
    return CompletableFuture.anyOf(
        next.computeIfAbsent(job, number -> new CompletableFuture<>()), Futures.after(timeout));
  }

  void signal(long job) {
    CompletableFuture<Long> waiting = next.remove(job);
    if (waiting != null) {
      waiting.complete(job);
    }
  }
}
