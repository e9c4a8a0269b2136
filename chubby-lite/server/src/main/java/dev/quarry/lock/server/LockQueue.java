package dev.quarry.lock.server;

import dev.quarry.consensus.Key;
import dev.quarry.lock.proto.AcquireReply;
import dev.quarry.lock.proto.Hold;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One lock that is in use: who holds it, and who waits in which order. */
final class LockQueue {
  /** A session's request for the lock. */
  static final class Claim {
    final LiveSession session;
    final long id;
    final long ticket;

    /** Its sequencer is 0 while the claim waits. */
    Hold hold;

    /** The answer to the client's latest call. */
    CompletableFuture<AcquireReply> reply = new CompletableFuture<>();

    BooleanSupplier connected = () -> true;

    Claim(LiveSession session, long id, long ticket, Hold hold) {
      this.session = session;
      this.id = id;
      this.ticket = ticket;
      this.hold = hold;
    }

    boolean isGranted() {
      return hold.getSequencer() != 0;
    }

    Key key() {
      return Key.of(session.id, id);
    }

    AcquireReply standing() {
      return AcquireReply.newBuilder().setSequencer(hold.getSequencer()).setTicket(ticket).build();
    }
  }

  private static final Comparator<Claim> ARRIVAL =
      Comparator.<Claim>comparingLong(claim -> claim.ticket)
          .thenComparingLong(claim -> claim.session.id)
          .thenComparingLong(claim -> claim.id);

  final String path;

  /** By sequencer. */
  final NavigableMap<Long, Hold> holds = new TreeMap<>();

  final TreeSet<Claim> waiters = new TreeSet<>(ARRIVAL);

  /** The end of the lock-delay in epoch milliseconds, or 0 if there is none. */
  long delayedUntilMillis;

  LockQueue(String path) {
    this.path = path;
  }

  /**
   * The first waiter, if the lock can be granted to it. Nobody passes it, so a writer cannot
   * starve.
   */
  @Nullable Claim next() {
    if (waiters.isEmpty() || delayedUntilMillis != 0) {
      return null;
    }
    Claim first = waiters.first();
    boolean fits =
        holds.isEmpty() || (first.hold.getShared() && holds.firstEntry().getValue().getShared());
    return fits ? first : null;
  }

  boolean isIdle() {
    return holds.isEmpty() && waiters.isEmpty() && delayedUntilMillis == 0;
  }
}
