package dev.quarry.lock.server;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.lock.proto.AcquireReply;
import dev.quarry.lock.proto.AcquireRequest;
import dev.quarry.lock.proto.Fence;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.Hold;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.proto.Notice;
import dev.quarry.lock.proto.Status;
import dev.quarry.lock.proto.Verdict;
import dev.quarry.lock.server.LockQueue.Claim;
import dev.quarry.lock.server.proto.StoredDelay;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockPaths;
import dev.quarry.lock.wire.LockProtocol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Grants and releases locks. Holds and lock-delays are logged. Waiters are not, so that a busy lock
 * costs one commit for each holder; they bring their tickets to a new leader, which restores the
 * order.
 */
final class Locks {
  /** Keeps a transaction small. {@link #settleOverdue} grants the rest. */
  private static final int GRANTS_PER_TRANSACTION = 1000;

  /** A new leader grants no lock that was in use for this long, while its waiters come back. */
  private static final long REGROUP_MILLIS = 300;

  private static final int HOLDS_SHOWN = 100;
  private static final int TICKETS_PER_MILLISECOND = 1000;

  private final Sessions sessions;
  private final Tree tree;
  private final Journal journal;
  private final LongSupplier clock;
  private final int defaultDelayMillis;
  private final Map<String, LockQueue> queues = new HashMap<>();
  private final Set<LockQueue> unsettled = new HashSet<>();
  private long lastTicket;

  Locks(
      Transaction transaction,
      Settings settings,
      LongSupplier clock,
      Sessions sessions,
      Tree tree,
      Journal journal) {
    this.sessions = sessions;
    this.tree = tree;
    this.journal = journal;
    this.clock = clock;
    defaultDelayMillis = (int) settings.get(LockSettings.DELAY).toMillis();
    for (Row<Hold> row : Tables.all(transaction, Tables.HOLDS)) {
      Hold hold = row.value();
      Claim claim =
          new Claim(sessions.get(row.key().longAt(0)), row.key().longAt(Long.BYTES), 0, hold);
      claim.session.claims.put(claim.id, claim);
      queue(hold.getPath()).holds.put(hold.getSequencer(), hold);
    }
    for (Row<StoredDelay> row : Tables.all(transaction, Tables.DELAYS)) {
      queue(row.key().stringFrom(0)).delayedUntilMillis = row.value().getUntilMillis();
    }
    for (LockQueue queue : queues.values()) {
      queue.delayedUntilMillis =
          Math.max(queue.delayedUntilMillis, transaction.now() + REGROUP_MILLIS);
      unsettled.add(queue);
    }
  }

  CompletableFuture<AcquireReply> acquire(
      Transaction transaction, Identity caller, AcquireRequest request, BooleanSupplier connected) {
    LiveSession session = sessions.require(transaction, caller, request.getClaim().getSession());
    Claim claim = session.claims.get(request.getClaim().getId());
    if (claim == null) {
      claim = enqueue(transaction, caller, session, request);
    }
    claim.connected = connected;
    settle(transaction, queue(claim.hold.getPath()));
    AcquireReply standing = claim.standing();
    if (claim.isGranted()) {
      Revisions.awaitCommitted(transaction);
    } else if (request.getWaitMillis() == 0) {
      Revisions.awaitCommitted(transaction);
      withdraw(transaction, claim, false);
    } else if (request.getTicket() != 0 && session.claims.containsKey(claim.id)) {
      claim.reply.complete(standing);
      claim.reply = new CompletableFuture<>();
      long waitMillis = Math.min(request.getWaitMillis(), LockProtocol.LONGEST_WAIT.toMillis());
      return claim.reply.completeOnTimeout(standing, waitMillis, MILLISECONDS);
    }
    return completedFuture(standing);
  }

  Nothing release(Transaction transaction, Identity caller, Handle handle) {
    Claim claim =
        sessions.require(transaction, caller, handle.getSession()).claims.get(handle.getId());
    if (claim == null) {
      Revisions.awaitCommitted(transaction);
    } else {
      withdraw(transaction, claim, false);
    }
    return Nothing.getDefaultInstance();
  }

  /**
   * Ends a claim, and hands the lock on in the same transaction.
   *
   * @param expired whether the holder vanished, and so may still have requests under way
   */
  void withdraw(Transaction transaction, Claim claim, boolean expired) {
    LockQueue queue = queue(claim.hold.getPath());
    if (claim.isGranted()) {
      claim.session.claims.remove(claim.id);
      queue.holds.remove(claim.hold.getSequencer());
      transaction.delete(Tables.HOLDS, claim.key());
      journal.record(transaction, Notice.Kind.UNLOCKED, queue.path);
      if (expired && claim.hold.getDelayMillis() > 0) {
        queue.delayedUntilMillis =
            Math.max(queue.delayedUntilMillis, transaction.now() + claim.hold.getDelayMillis());
        transaction.put(
            Tables.DELAYS,
            Key.of(queue.path),
            StoredDelay.newBuilder().setUntilMillis(queue.delayedUntilMillis).build());
      }
    } else {
      dismiss(queue, claim);
    }
    settle(transaction, queue);
  }

  Verdict check(Transaction transaction, Identity caller, Fence fence) {
    String path = LockPaths.normalize(fence.getPath());
    Metadata entry = Entries.find(transaction, caller, path);
    if (entry != null) {
      Permission.READ.check(caller, path, entry);
    }
    LockQueue queue = find(transaction, path);
    return Verdict.newBuilder()
        .setHeld(queue != null && queue.holds.containsKey(fence.getSequencer()))
        .build();
  }

  boolean isInUse(Transaction transaction, String path) {
    return find(transaction, path) != null;
  }

  void describe(Transaction transaction, String path, Status.Builder status) {
    LockQueue queue = find(transaction, path);
    if (queue != null) {
      Iterables.limit(queue.holds.values(), HOLDS_SHOWN)
          .forEach(hold -> status.addHolds(hold.toBuilder().clearPath()));
      status.setWaiters(queue.waiters.size());
    }
  }

  /** One step for each lock whose delay may be over, or that has more to grant. */
  List<Consumer<Transaction>> settleOverdue() {
    return unsettled.stream()
        .<Consumer<Transaction>>map(queue -> transaction -> settle(transaction, queue))
        .toList();
  }

  private Claim enqueue(
      Transaction transaction, Identity caller, LiveSession session, AcquireRequest request) {
    String path = LockPaths.normalize(request.getPath());
    LockLimits.check(request.getLabelBytes().size(), LockLimits.LABEL_BYTES, "bytes in a label");
    LockLimits.check(
        session.claims.size() + 1, LockLimits.CLAIMS_PER_SESSION, "locks in a session");
    int delayMillis =
        request.hasDelayMillis()
            ? LockSettings.chosenMillis(LockSettings.DELAY, request.getDelayMillis())
            : defaultDelayMillis;
    Metadata entry = Entries.find(transaction, caller, path);
    if (entry == null) {
      tree.createFile(transaction, caller, path, ByteString.EMPTY, 0);
    } else {
      Permission.WRITE.check(caller, path, entry);
    }
    // Tickets follow the wall clock, so that those of different leaders compare.
    lastTicket = Math.max(lastTicket + 1, transaction.now() * TICKETS_PER_MILLISECOND);
    Hold hold =
        Hold.newBuilder()
            .setPath(path)
            .setShared(request.getShared())
            .setLabel(request.getLabel())
            .setDelayMillis(delayMillis)
            .build();
    Claim claim =
        new Claim(
            session,
            request.getClaim().getId(),
            request.getTicket() == 0 ? lastTicket : request.getTicket(),
            hold);
    session.claims.put(claim.id, claim);
    queue(path).waiters.add(claim);
    return claim;
  }

  /** Grants what can be granted, waking only those who get the lock. */
  private void settle(Transaction transaction, LockQueue queue) {
    if (queue.delayedUntilMillis != 0 && transaction.now() >= queue.delayedUntilMillis) {
      queue.delayedUntilMillis = 0;
      transaction.delete(Tables.DELAYS, Key.of(queue.path));
    }
    int grants = 0;
    for (Claim next = queue.next();
        next != null && grants < GRANTS_PER_TRANSACTION;
        next = queue.next()) {
      if (next.session.isAliveAt(clock.getAsLong()) && next.connected.getAsBoolean()) {
        grant(transaction, queue, next);
        grants++;
      } else {
        dismiss(queue, next);
      }
    }
    if (queue.delayedUntilMillis != 0 || grants == GRANTS_PER_TRANSACTION) {
      unsettled.add(queue);
    } else {
      unsettled.remove(queue);
    }
    if (queue.isIdle()) {
      queues.remove(queue.path);
    }
  }

  private void grant(Transaction transaction, LockQueue queue, Claim claim) {
    long sequencer = journal.record(transaction, Notice.Kind.LOCKED, queue.path);
    claim.hold = claim.hold.toBuilder().setSequencer(sequencer).build();
    queue.waiters.remove(claim);
    queue.holds.put(sequencer, claim.hold);
    transaction.put(Tables.HOLDS, claim.key(), claim.hold);
    transaction.afterCommit(() -> claim.reply.complete(claim.standing()));
  }

  /** Takes a waiter out of the line. If it is alive after all, its ticket gets it back in. */
  private static void dismiss(LockQueue queue, Claim claim) {
    queue.waiters.remove(claim);
    claim.session.claims.remove(claim.id);
    claim.reply.complete(claim.standing());
  }

  private @Nullable LockQueue find(Transaction transaction, String path) {
    Revisions.awaitCommitted(transaction);
    return queues.get(path);
  }

  private LockQueue queue(String path) {
    return queues.computeIfAbsent(path, LockQueue::new);
  }
}
