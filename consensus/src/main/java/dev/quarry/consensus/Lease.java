package dev.quarry.consensus;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/**
 * The time during which a leader knows that no other has served a request, so that it can answer
 * reads by itself.
 *
 * <p>It runs from the moment a committed entry was proposed. A majority accepted that entry before
 * any later leader was elected, and each new leader waits {@link #HANDOVER} before it serves. So
 * this rests only on the rates of clocks, not on election timeouts or on what voters remember.
 */
final class Lease {
  static final Duration HANDOVER = Duration.ofMillis(200);

  /** A tenth shorter than the handover, for clocks that run at different rates. */
  private static final long LENGTH_MILLIS = 180;

  /** The lease of a group's only member, which nobody can succeed. */
  static final Lease FOREVER = new Lease(Long.MAX_VALUE);

  static final Lease NONE = new Lease(0);

  private final long startNanos = System.nanoTime();
  private final long startMillis = System.currentTimeMillis();
  private final long lengthMillis;

  private Lease(long lengthMillis) {
    this.lengthMillis = lengthMillis;
  }

  static Lease startingNow() {
    return new Lease(LENGTH_MILLIS);
  }

  /** The share that has passed, which is 1 or more once the lease is over. */
  double used() {
    if (lengthMillis == Long.MAX_VALUE) {
      return 0;
    }
    // The monotonic clock stands still while a machine is suspended; the wall clock can be set
    // back.
    long elapsed =
        Math.max(
            NANOSECONDS.toMillis(System.nanoTime() - startNanos),
            System.currentTimeMillis() - startMillis);
    return elapsed >= lengthMillis ? 1 : (double) elapsed / lengthMillis;
  }
}
