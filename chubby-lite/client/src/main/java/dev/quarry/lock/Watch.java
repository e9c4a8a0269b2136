package dev.quarry.lock;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a path: each once and in order, across broken connections and fail-overs. A watch
 * never skips a change. If it cannot go on, it gives those that it has and then fails.
 */
public final class Watch implements AutoCloseable {
  private static final int MAX_UNREAD = 100_000;

  private final Runnable cancel;
  private final Deque<Change> unread = new ArrayDeque<>();
  private @Nullable QuarryException failure;

  Watch(Runnable cancel) {
    this.cancel = cancel;
  }

  /** Waits for the next change. */
  public Change next() {
    return next(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
  }

  /** The next change, if one comes in time. */
  public synchronized Optional<Change> next(Duration timeout) {
    long start = System.nanoTime();
    while (unread.isEmpty()) {
      if (failure != null) {
        throw failure;
      }
      long leftNanos = NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
      if (leftNanos <= 0) {
        return Optional.empty();
      }
      try {
        NANOSECONDS.timedWait(this, leftNanos);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw QuarryException.from(e);
      }
    }
    return Optional.of(unread.remove());
  }

  @Override
  public void close() {
    fail(new QuarryException(ErrorCode.CANCELLED, "the watch is closed"));
    cancel.run();
  }

  /** Returns false if the watch has failed and takes no more. */
  synchronized boolean offer(Change change) {
    if (unread.size() == MAX_UNREAD) {
      fail(
          new QuarryException(
              ErrorCode.LIMIT_EXCEEDED,
              "the watch's reader fell " + MAX_UNREAD + " changes behind"));
    }
    if (failure == null) {
      unread.add(change);
      notifyAll();
    }
    return failure == null;
  }

  synchronized void fail(QuarryException reason) {
    if (failure == null) {
      failure = reason;
      notifyAll();
    }
  }
}
