package dev.quarry.lock.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.quarry.common.NotLeaderException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The service's memory for one term: rebuilt from the store when that begins, and dropped whole.
 */
final class LockState {
  /** A longer gap between ticks means that this master stood still, and heard no keep-alive. */
  private static final long STALL_MILLIS = 500;

  final Caches caches;
  final Sessions sessions;
  final Journal journal;
  final Locks locks;
  final FileRequests files;

  private final Store store;
  private final LongSupplier clock;
  private final Tree tree;
  private long lastTickMillis;

  /** The clock is monotonic and counts milliseconds. */
  LockState(Store store, Transaction transaction, Settings settings, LongSupplier clock) {
    Revisions.checkFormat(transaction);
    this.store = store;
    this.clock = clock;
    lastTickMillis = clock.getAsLong();
    caches = new Caches(clock);
    sessions = new Sessions(transaction, store.term(), settings, clock, caches);
    journal = new Journal(transaction, settings, clock, sessions);
    tree = new Tree(journal);
    locks = new Locks(transaction, settings, clock, sessions, tree, journal);
    files = new FileRequests(tree, sessions, locks, caches);
  }

  /**
   * Does what the passing of time calls for. Runs under the store's lock, outside any transaction.
   */
  CompletableFuture<Nothing> tick() {
    long now = clock.getAsLong();
    long stalledMillis = now - lastTickMillis > STALL_MILLIS ? now - lastTickMillis : 0;
    lastTickMillis = now;
    List<LiveSession> lapsed = new ArrayList<>();
    for (LiveSession session : sessions.all()) {
      session.deadlineMillis += stalledMillis;
      if (!session.isAliveAt(now) && !session.removed) {
        lapsed.add(session);
      }
    }
    lapsed.forEach(session -> end(session, true));
    List<Consumer<Transaction>> steps = new ArrayList<>(locks.settleOverdue());
    if (journal.hasStoredChanges()) {
      steps.add(journal::trim);
    }
    return runInOrder(steps);
  }

  /** Ends a session at its client's wish. Runs as {@link #tick} does. */
  CompletableFuture<Nothing> close(Identity caller, long id) {
    LiveSession session = sessions.find(caller, id);
    return session == null ? runInOrder(List.of(Revisions::awaitCommitted)) : end(session, false);
  }

  /** A session may own more than one transaction can change, so each thing gets its own. */
  private CompletableFuture<Nothing> end(LiveSession session, boolean expired) {
    List<Consumer<Transaction>> steps = new ArrayList<>();
    steps.add(transaction -> sessions.markEnded(transaction, session));
    for (long watch : session.watches.keySet()) {
      steps.add(transaction -> journal.remove(transaction, session, watch));
    }
    for (String path : session.ephemeralFiles) {
      steps.add(
          transaction -> {
            tree.delete(transaction, path, requireNonNull(Entries.get(transaction, path)));
            session.ephemeralFiles.remove(path);
          });
    }
    for (LockQueue.Claim claim : session.claims.values()) {
      steps.add(transaction -> locks.withdraw(transaction, claim, expired));
    }
    steps.add(transaction -> sessions.remove(transaction, session));
    return runInOrder(steps);
  }

  /** Sends the calls that wait here on to the next leader. */
  void abandon() {
    NotLeaderException moved = new NotLeaderException("");
    for (LiveSession session : sessions.all()) {
      session.mailbox.close(moved);
      session.claims.values().forEach(claim -> claim.reply.completeExceptionally(moved));
    }
    caches.abandon();
  }

  /** Stops at a step that an overloaded store turns away. The next tick takes up the rest. */
  private CompletableFuture<Nothing> runInOrder(List<Consumer<Transaction>> steps) {
    CompletableFuture<Nothing> last = completedFuture(Nothing.getDefaultInstance());
    for (Consumer<Transaction> step : steps) {
      last =
          store.run(
              transaction -> {
                step.accept(transaction);
                return Nothing.getDefaultInstance();
              });
      if (last.isCompletedExceptionally()) {
        break;
      }
    }
    return last;
  }
}
