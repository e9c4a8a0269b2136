package dev.quarry.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Paces the retries of one operation and ends them at its deadline. Not thread-safe. */
public final class Backoff {
  private static final long FIRST_NANOS = MILLISECONDS.toNanos(5);
  private static final long LONGEST_NANOS = MILLISECONDS.toNanos(100);

  private final long deadlineNanos;
  private long nextNanos = FIRST_NANOS;

  public Backoff(Duration patience) {
    deadlineNanos = System.nanoTime() + patience.toNanos();
  }

  /** The time until the deadline, negative once it has passed. */
  public Duration remaining() {
    return Duration.ofNanos(deadlineNanos - System.nanoTime());
  }

  /** How long to wait before the next try. Throws the last failure if no time is left for one. */
  public Duration next(QuarryException failure) {
    long nanos = ThreadLocalRandom.current().nextLong(nextNanos / 2, nextNanos);
    if (remaining().toNanos() <= nanos) {
      throw failure;
    }
    nextNanos = Math.min(2 * nextNanos, LONGEST_NANOS);
    return Duration.ofNanos(nanos);
  }

  /** Blocks for {@link #next}. */
  public void pause(QuarryException failure) {
    Futures.await(Futures.after(next(failure)));
  }
}
