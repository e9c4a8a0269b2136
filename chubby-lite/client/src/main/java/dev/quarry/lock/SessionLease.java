package dev.quarry.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.lock.proto.OpenReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The client's estimate of its lease. It runs from when a request was sent, and the master's from
 * when that arrived, so the client always doubts its locks before the master gives them away.
 */
final class SessionLease {
  /** Allows for clocks that run at different rates. */
  private static final double TRUSTED_SHARE = 0.95;

  private final ScheduledExecutorService timer;
  private final Executor callbacks;
  private final long fullMillis;
  private final long graceMillis;
  private final CompletableFuture<QuarryException> ended = new CompletableFuture<>();

  // Guarded by this.
  private final List<Consumer<SessionState>> listeners = new ArrayList<>();
  private Moment start;
  private long lengthMillis;
  private SessionState announced = SessionState.SAFE;
  private CompletableFuture<Boolean> outOfJeopardy = completedFuture(true);
  private @Nullable Future<?> alarm;

  SessionLease(ScheduledExecutorService timer, Executor callbacks, OpenReply opened, Moment asked) {
    this.timer = timer;
    this.callbacks = callbacks;
    fullMillis = opened.getLeaseMillis();
    graceMillis = opened.getGraceMillis();
    start = asked;
    lengthMillis = fullMillis;
  }

  void start() {
    review();
  }

  synchronized SessionState state() {
    if (ended.isDone()) {
      return SessionState.ENDED;
    }
    return remainingMillis() > 0 ? SessionState.SAFE : SessionState.JEOPARDY;
  }

  /** Completes with the reason. */
  CompletableFuture<QuarryException> ended() {
    return ended;
  }

  void checkOpen() {
    if (ended.isDone()) {
      throw ended.join();
    }
  }

  /** Waits out jeopardy, and throws if the session ends instead. */
  void awaitSafe() {
    while (state() != SessionState.SAFE) {
      checkOpen();
      Futures.await(announce());
    }
  }

  /** How long the master may keep a keep-alive, such that half a lease is left for a fail-over. */
  synchronized int spareMillis() {
    return (int) Math.max(0, Math.min(remainingMillis() - fullMillis / 2, fullMillis / 4));
  }

  /** The silence after which a keep-alive is better sent to another master. */
  Duration callTimeout() {
    return Duration.ofMillis(fullMillis / 2);
  }

  synchronized void addListener(Consumer<SessionState> listener) {
    listeners.add(listener);
    SessionState present = announced;
    callbacks.execute(() -> listener.accept(present));
  }

  synchronized void renew(Moment asked, long millis) {
    start = asked;
    lengthMillis = millis;
    if (announced == SessionState.JEOPARDY) {
      announce();
    }
  }

  /** Returns false if the session had ended before. */
  boolean end(QuarryException reason) {
    boolean first = ended.complete(reason);
    announce();
    return first;
  }

  private synchronized long remainingMillis() {
    return (long) (lengthMillis * TRUSTED_SHARE) - start.elapsedMillis();
  }

  /** Runs when the lease or the grace period would end, had nothing renewed it. */
  private void review() {
    if (remainingMillis() + graceMillis <= 0) {
      end(
          new QuarryException(
              ErrorCode.LEASE_EXPIRED, "the session has expired: no master answered in time"));
    } else {
      synchronized (this) {
        announce();
        setAlarm();
      }
    }
  }

  /** Tells the listeners of a new state. Returns what completes when jeopardy is over. */
  private synchronized CompletableFuture<Boolean> announce() {
    SessionState state = state();
    if (state != announced) {
      announced = state;
      outOfJeopardy.complete(true);
      if (state == SessionState.JEOPARDY) {
        outOfJeopardy = new CompletableFuture<>();
      }
      listeners.forEach(listener -> callbacks.execute(() -> listener.accept(state)));
      setAlarm();
    }
    return outOfJeopardy;
  }

  private void setAlarm() {
    if (alarm != null) {
      alarm.cancel(false);
    }
    if (announced != SessionState.ENDED) {
      long millis = remainingMillis() + (announced == SessionState.SAFE ? 0 : graceMillis);
      alarm = timer.schedule(this::review, millis, MILLISECONDS);
    }
  }
}
