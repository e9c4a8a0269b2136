package dev.quarry.lock.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.lock.proto.KeepAliveReply;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.OpenReply;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.server.proto.StoredSession;
import dev.quarry.lock.wire.LockLimits;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens sessions and renews their leases. Keep-alives are not logged, so a new leader gives every
 * session a whole lease, which outlasts any that an earlier leader granted.
 */
final class Sessions {
  private final long term;
  private final LongSupplier clock;
  private final Caches caches;
  private final int defaultLeaseMillis;
  private final int graceMillis;
  private final int maxPerUser;
  private final long startMillis;
  private final Map<Long, LiveSession> byId = new HashMap<>();
  private final Multiset<String> owners = HashMultiset.create();

  /** The clock is monotonic and counts milliseconds. */
  Sessions(View view, long term, Settings settings, LongSupplier clock, Caches caches) {
    this.term = term;
    this.clock = clock;
    this.caches = caches;
    defaultLeaseMillis = (int) settings.get(LockSettings.LEASE).toMillis();
    graceMillis = (int) settings.get(LockSettings.GRACE).toMillis();
    maxPerUser = settings.get(LockSettings.MAX_SESSIONS);
    startMillis = clock.getAsLong();
    for (Row<StoredSession> row : Tables.all(view, Tables.SESSIONS)) {
      caches.inherit(add(row.key().longAt(0), row.value()));
    }
    for (Row<Nothing> row : Tables.all(view, Tables.EPHEMERAL_FILES)) {
      get(row.key().longAt(0)).ephemeralFiles.add(row.key().stringFrom(Long.BYTES));
    }
  }

  OpenReply open(Transaction transaction, Identity caller, OpenRequest request) {
    LockLimits.check(
        owners.count(caller.name()) + 1, maxPerUser, "sessions for one user (lock.max-sessions)");
    int leaseMillis =
        request.hasLeaseMillis()
            ? LockSettings.chosenMillis(LockSettings.LEASE, request.getLeaseMillis())
            : defaultLeaseMillis;
    StoredSession stored =
        StoredSession.newBuilder()
            .setOwner(caller.claims())
            .setLeaseMillis(leaseMillis)
            .setCaches(request.getCaches())
            .build();
    long id = Revisions.next(transaction);
    transaction.put(Tables.SESSIONS, Key.of(id), stored);
    add(id, stored);
    return OpenReply.newBuilder()
        .setSession(id)
        .setTerm(term)
        .setLeaseMillis(leaseMillis)
        .setGraceMillis(graceMillis)
        .build();
  }

  /** A lease runs from the oldest news not acknowledged, so a client that ignores news expires. */
  CompletableFuture<KeepAliveReply> keepAlive(
      Transaction transaction, Identity caller, KeepAliveRequest request) {
    LiveSession session = require(transaction, caller, request.getSession());
    boolean knowsThisTerm = request.getTerm() == term;
    session.mailbox.acknowledgeNotices(request.getRevision());
    if (knowsThisTerm) {
      caches.flushed(session);
      session.mailbox.acknowledgeInvalidations(request.getInvalidation());
    }
    long now = clock.getAsLong();
    long from = caches.awaitsFlush(session) ? startMillis : session.mailbox.caughtUpMillis(now);
    int leaseMillis = session.stored.getLeaseMillis();
    session.deadlineMillis = Math.max(session.deadlineMillis, from + leaseMillis);
    // A deadline that a stall has moved may lie beyond what the next leader will wait for.
    KeepAliveReply lease =
        KeepAliveReply.newBuilder()
            .setTerm(term)
            .setLeaseMillis(Math.min(leaseMillis, session.deadlineMillis - now))
            .build();
    return session.mailbox.park(
        lease, knowsThisTerm ? Math.min(request.getWaitMillis(), leaseMillis) : 0);
  }

  /** The caller's own session, if it has not ended. */
  LiveSession require(Transaction transaction, Identity caller, long id) {
    LiveSession session = find(caller, id);
    if (session == null) {
      Revisions.awaitCommitted(transaction);
      throw LiveSession.expired();
    }
    return session;
  }

  @Nullable LiveSession find(Identity caller, long id) {
    LiveSession session = byId.get(id);
    if (session == null || session.ended) {
      return null;
    }
    if (!session.owner.name().equals(caller.name())) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the session is another user's");
    }
    return session;
  }

  /** A session that a stored row refers to. */
  LiveSession get(long id) {
    return requireNonNull(byId.get(id));
  }

  Collection<LiveSession> all() {
    return byId.values();
  }

  /** The point of no return. What the session owns is given up afterwards, by any leader. */
  void markEnded(Transaction transaction, LiveSession session) {
    session.ended = true;
    Revisions.next(transaction);
    transaction.put(
        Tables.SESSIONS, Key.of(session.id), session.stored.toBuilder().setEnded(true).build());
    transaction.afterCommit(
        () -> {
          caches.forget(session);
          session.mailbox.close(LiveSession.expired());
        });
  }

  void remove(Transaction transaction, LiveSession session) {
    transaction.delete(Tables.SESSIONS, Key.of(session.id));
    session.removed = true;
    owners.remove(session.owner.name());
    // Until then its keep-alive must be found, should this master stop leading.
    transaction.afterCommit(() -> byId.remove(session.id));
  }

  private LiveSession add(long id, StoredSession stored) {
    LiveSession session = new LiveSession(id, stored, clock.getAsLong());
    byId.put(id, session);
    owners.add(session.owner.name());
    return session;
  }
}
