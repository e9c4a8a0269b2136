package dev.quarry.consensus;

/**
 * Decides how long a batch waits for company.
 *
 * <p>If each batch left as soon as the last one landed, steady clients would split into two groups
 * that take turns, and every request would last two flights. Waiting for the clients that were just
 * answered, for at most one flight, keeps them in one group. A lone client never waits, and when
 * waiting does not bring them back it is given a rest.
 */
final class Gathering {
  private static final long LONGEST_WAIT_NANOS = 2_000_000;
  private static final int BATCHES_OF_REST = 32;

  /** With this many transactions, the entry's own cost no longer matters. */
  private static final int PLENTY = 64;

  private long typicalFlightNanos;
  private long departureNanos;
  private long deadlineNanos;
  private int expected;
  private int worthwhile;
  private int rest;
  private boolean waited;

  /** A batch has landed with replies for some clients, while others wait in the next. */
  void landed(long now, int answered, int waiting) {
    long flight = Math.min(now - departureNanos, LONGEST_WAIT_NANOS);
    typicalFlightNanos += (flight - typicalFlightNanos) / 8;
    deadlineNanos = now + typicalFlightNanos;
    expected = rest > 0 ? 0 : Math.min(answered + waiting, PLENTY);
    worthwhile = Math.min(waiting + (answered + 1) / 2, PLENTY);
    rest = Math.max(rest - 1, 0);
  }

  /** Whether a batch with this many transactions should leave now. If so, it is taken to. */
  boolean departs(long now, int present) {
    if (present < expected && now - deadlineNanos < 0) {
      waited = true;
      return false;
    }
    if (waited && present < worthwhile) {
      rest = BATCHES_OF_REST;
    }
    waited = false;
    departureNanos = now;
    return true;
  }

  /** Whether a batch is being held back. */
  boolean isWaiting() {
    return waited;
  }

  /** When a batch that is held back must be offered again. */
  long deadlineNanos() {
    return deadlineNanos;
  }
}
