package dev.quarry.lock;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * A time on both clocks: the monotonic one stops while a machine sleeps, and the other can be set
 * back.
 */
record Moment(long nanos, long millis) {
  static Moment now() {
    return new Moment(System.nanoTime(), System.currentTimeMillis());
  }

  /** By whichever clock has gone further. */
  long elapsedMillis() {
    return Math.max(
        NANOSECONDS.toMillis(System.nanoTime() - nanos), System.currentTimeMillis() - millis);
  }
}
