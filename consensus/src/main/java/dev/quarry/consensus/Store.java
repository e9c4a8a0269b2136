package dev.quarry.consensus;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.proto.RequestId;
import dev.quarry.consensus.disk.Database;
import dev.quarry.consensus.raft.RaftEvents;
import dev.quarry.consensus.raft.RaftMember;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The masters' replicated store. {@link Stores} opens one.
 *
 * <p>Transactions run on the leader, one at a time, on their callers' threads and under one lock,
 * which services also use to guard their memory. Each builds on those before it without waiting for
 * them to commit. Replies do wait, so none reveals a row that could still be lost. Memory that a
 * transaction changes has no such cover: change it in {@link Transaction#afterCommit} if a reply
 * may be made from it alone.
 *
 * <p>Ratis is never called, and no future is completed, while the lock is held. Futures complete on
 * the thread that commits, which must not be blocked.
 */
public final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

  /** Parsed rows get an eighth of the cache, and RocksDB's blocks the rest. */
  private static final int ROW_CACHE_SHARE = 8;

  private final StoreConfig config;
  private final long rowCacheBytes;
  private final RaftMember raft;
  private final ScheduledExecutorService timer = Threads.timer("store");
  private final CompletableFuture<Void> firstLed = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final LongAdder entries = new LongAdder();
  private volatile boolean closing;

  private final ReentrantLock lock = new ReentrantLock();
  private final List<Leadership> listeners = new ArrayList<>();
  private final List<Runnable> afterUnlock = new ArrayList<>();
  private long electedTerm;
  private boolean inTransaction;
  private @Nullable Future<?> alarm;
  private volatile @Nullable Reign reign;

  private Store(StoreConfig config, boolean voting) throws IOException {
    this.config = config;
    long cacheBytes = config.settings().get(StoreSettings.CACHE_SIZE);
    rowCacheBytes = cacheBytes / ROW_CACHE_SHARE;
    Events events = new Events();
    Database.Config database =
        new Database.Config(Family.columnNames(), cacheBytes - rowCacheBytes, events::failed);
    raft = new RaftMember(config.member(), voting, database, events);
  }

  static Store start(StoreConfig config, boolean voting) throws IOException {
    Store store = new Store(config, voting);
    try {
      store.raft.start();
    } catch (IOException e) {
      store.close();
      throw new IOException(
          "cannot open the store in " + config.folder() + ": " + e.getMessage(), e);
    }
    RequestResults results = new RequestResults();
    Threads.repeat(
        store.timer,
        SWEEP_INTERVAL,
        () -> store.run(tx -> results.sweep(tx, tx.now() - RequestResults.KEPT.toMillis())));
    return store;
  }

  /**
   * Runs a transaction at once. If it throws, its changes are discarded. The future gives its
   * result or its exception when all that it read and wrote is committed, or else {@link
   * NotLeaderException}, after which it may or may not have taken effect.
   */
  public <R> CompletableFuture<R> run(Function<Transaction, R> work) {
    return submit(work);
  }

  /** As {@link #run}, but a repeat of a request that changed something gets the first reply. */
  public <R extends MessageLite> CompletableFuture<R> runOnce(
      RequestId id, Parser<R> parser, Function<Transaction, R> work) {
    return submit(transaction -> RequestResults.once(transaction, id, parser, work));
  }

  /** Runs work on a service's memory, under the lock. Throws {@link NotLeaderException}. */
  public <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      if (reign == null) {
        throw notLeader();
      }
      return work.get();
    } finally {
      unlock();
    }
  }

  /** What is committed now. On a follower, that may be out of date. */
  public Snapshot snapshot() {
    return new Snapshot(raft.database().freeze());
  }

  /** Adds a listener, and tells it at once if this master leads. */
  public void addListener(Leadership listener) {
    lock.lock();
    try {
      listeners.add(listener);
      if (reign != null) {
        announce(listener);
      }
    } finally {
      unlock();
    }
  }

  /** The term in which this master leads, which is higher than any earlier leader's, or else 0. */
  public long term() {
    Reign current = reign;
    return current == null ? 0 : current.term;
  }

  /** The number of log entries that this master has committed as leader since it started. */
  public long entriesCommitted() {
    return entries.sum();
  }

  /** The names of the masters that vote. */
  public Set<String> voters() {
    return raft.voters();
  }

  /** Takes a master's vote away, or gives it one when it has caught up. */
  public CompletableFuture<Void> setVoting(String master, boolean voting) {
    if (reign == null) {
      return failedFuture(notLeader());
    }
    return raft.setVoting(master, voting)
        .exceptionally(
            failure -> {
              String why = Throwables.getRootCause(failure).getMessage();
              throw new QuarryException(
                  ErrorCode.UNAVAILABLE, "cannot change the masters yet: " + why, failure);
            });
  }

  /** Completes on {@link #close}. Fails if the disk did, and then the process must end. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  CompletableFuture<Void> firstLed() {
    return firstLed;
  }

  @Override
  public void close() throws IOException {
    closing = true;
    underLock(this::abdicate);
    try {
      raft.close();
    } finally {
      timer.shutdownNow();
      stopped.complete(null);
    }
  }

  private <R> CompletableFuture<R> submit(Function<? super OpenTransaction, R> work) {
    lock.lock();
    try {
      checkState(!inTransaction, "Transactions do not nest; start the second in afterCommit");
      Reign current = reign;
      if (current == null) {
        return failedFuture(notLeader());
      }
      if (current.isOverloaded()) {
        return failedFuture(new QuarryException(ErrorCode.UNAVAILABLE, "the master is overloaded"));
      }
      OpenTransaction transaction = new OpenTransaction(current.rows, System.currentTimeMillis());
      Reply<R> reply = execute(transaction, work);
      if (!current.enqueue(transaction, reply)) {
        transaction.actions.forEach(Runnable::run);
        reply.send(); // Nothing can be chained to the future yet.
      }
      return reply.future();
    } finally {
      unlock();
    }
  }

  private <R> Reply<R> execute(
      OpenTransaction transaction, Function<? super OpenTransaction, R> work) {
    inTransaction = true;
    try {
      return new Reply<>(new CompletableFuture<>(), work.apply(transaction), null);
    } catch (RuntimeException | Error e) {
      transaction.rollBack();
      return new Reply<>(new CompletableFuture<>(), null, e);
    } finally {
      transaction.end();
      inTransaction = false;
    }
  }

  private void underLock(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      unlock();
    }
  }

  /** Whoever lets go of the lock proposes the next batch, so no thread has to be woken for it. */
  private void unlock() {
    if (lock.getHoldCount() > 1) {
      lock.unlock();
      return;
    }
    Reign current = reign;
    Batch batch = current == null ? null : seal(current);
    List<Runnable> deferred = List.copyOf(afterUnlock);
    afterUnlock.clear();
    lock.unlock();
    if (current != null && batch != null) {
      raft.propose(current.term, batch.sequence, batch.changes())
          .whenComplete((done, failure) -> underLock(() -> landed(current, batch, failure)));
    }
    deferred.forEach(Runnable::run);
  }

  /** Takes the next batch if it is ready. If it is held back, sets an alarm for its deadline. */
  private @Nullable Batch seal(Reign current) {
    Batch batch = current.seal();
    if (batch != null && alarm != null) {
      alarm.cancel(false);
      alarm = null;
    } else if (alarm == null && current.gathering.isWaiting()) {
      long delay = current.gathering.deadlineNanos() - System.nanoTime();
      alarm = timer.schedule(() -> underLock(() -> alarm = null), delay, NANOSECONDS);
    }
    return batch;
  }

  private void landed(Reign proposer, Batch batch, @Nullable Throwable failure) {
    if (!proposer.equals(reign)) {
      return;
    }
    if (failure != null) {
      LOG.info("Giving up term {}: {}", proposer.term, failure.toString());
      resign(proposer);
      return;
    }
    try {
      proposer.retire(batch);
      entries.increment();
      afterUnlock.add(() -> batch.replies.forEach(Reply::send));
    } catch (RuntimeException | Error e) {
      LOG.error("A service's memory is in doubt, and a new term will rebuild it", e);
      resign(proposer);
    }
  }

  private void ascend(long term) {
    if (electedTerm == term && !closing && !stopped.isDone()) {
      LOG.info("Leading in term {}", term);
      reign = new Reign(term, new WorkingSet(raft.database(), rowCacheBytes), isAlone());
      List.copyOf(listeners).forEach(this::announce);
      afterUnlock.add(() -> firstLed.complete(null));
    }
  }

  private void announce(Leadership listener) {
    run(
        transaction -> {
          try {
            listener.gained(transaction);
          } catch (RuntimeException | Error e) {
            afterUnlock.add(() -> fail(e));
            throw e;
          }
          return true;
        });
  }

  private void resign(Reign ended) {
    abdicate();
    timer.execute(() -> raft.stepDown(ended.term));
  }

  private void abdicate() {
    electedTerm = 0;
    Reign ended = reign;
    if (ended != null) {
      reign = null;
      listeners.forEach(Leadership::lost);
      List<Reply<?>> unsent = ended.unsentReplies();
      afterUnlock.add(
          () -> unsent.forEach(reply -> reply.future().completeExceptionally(notLeader())));
    }
  }

  private void fail(Throwable cause) {
    if (!closing && stopped.completeExceptionally(cause)) {
      LOG.error("The store has failed", cause);
      timer.execute(() -> underLock(this::abdicate));
    }
  }

  private boolean isAlone() {
    return config.masters().size() == 1;
  }

  private NotLeaderException notLeader() {
    return new NotLeaderException(raft.leader().map(config::addressOf).orElse(""));
  }

  /** Moves Raft's news to the timer's thread, in order, away from the locks that Ratis holds. */
  private final class Events implements RaftEvents {
    @Override
    public void elected(long term) {
      long waitMillis = isAlone() ? 0 : Lease.HANDOVER.toMillis();
      timer.execute(
          () ->
              underLock(
                  () -> {
                    abdicate();
                    electedTerm = term;
                  }));
      timer.schedule(() -> underLock(() -> ascend(term)), waitMillis, MILLISECONDS);
    }

    @Override
    public void deposed() {
      timer.execute(() -> underLock(Store.this::abdicate));
    }

    @Override
    public void failed(Throwable cause) {
      fail(cause);
    }
  }
}
