package dev.quarry.lock.server;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.AbstractIdleService;
import com.google.protobuf.MessageLite;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Leadership;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.lock.wire.LockProtocol;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The lock service as a role of a master. Each request is one transaction of the store. */
public final class LockService extends AbstractIdleService implements Leadership {
  /** How late a lease or a lock-delay may end. No request waits for a tick otherwise. */
  private static final Duration TICK = Duration.ofMillis(100);

  /** Answers one kind of request with one part of the term's state. */
  @FunctionalInterface
  private interface Handler<P, Q, R> {
    R handle(P part, Transaction transaction, Identity caller, Q request);
  }

  private final RpcServer server;
  private final Store store;
  private final Settings settings;
  private final ScheduledExecutorService timer = Threads.timer("locks");

  /** Guarded by the store's lock. */
  private @Nullable LockState state;

  public LockService(NodeContext node, Store store) {
    this(node.server(), node.settings(), store);
  }

  LockService(RpcServer server, Settings settings, Store store) {
    this.server = server;
    this.settings = settings;
    this.store = store;
    serve(LockProtocol.READ, term -> term.files, FileRequests::read);
    serve(LockProtocol.STAT, term -> term.files, FileRequests::stat);
    serve(LockProtocol.LIST, term -> term.files, FileRequests::list);
    serve(LockProtocol.WRITE, term -> term.files, FileRequests::write);
    serve(LockProtocol.DELETE, term -> term.files, FileRequests::delete);
    serve(LockProtocol.MKDIRS, term -> term.files, FileRequests::mkdirs);
    serve(LockProtocol.SET_ACL, term -> term.files, FileRequests::setAcl);
    serve(LockProtocol.OPEN, term -> term.sessions, Sessions::open);
    serve(LockProtocol.RELEASE, term -> term.locks, Locks::release);
    serve(LockProtocol.CHECK, term -> term.locks, Locks::check);
    serve(LockProtocol.WATCH, term -> term.journal, Journal::watch);
    serve(LockProtocol.UNWATCH, term -> term.journal, Journal::unwatch);
    server.serve(
        LockProtocol.KEEP_ALIVE,
        (call, request) ->
            park(transaction -> current().sessions.keepAlive(transaction, call.caller(), request)));
    server.serve(
        LockProtocol.ACQUIRE,
        (call, request) -> {
          CompletableFuture<?> disconnected = call.disconnected();
          return park(
              transaction ->
                  current()
                      .locks
                      .acquire(transaction, call.caller(), request, () -> !disconnected.isDone()));
        });
    server.serve(
        LockProtocol.CLOSE,
        (call, handle) -> store.locked(() -> current().close(call.caller(), handle.getSession())));
  }

  @Override
  protected void startUp() {
    store.addListener(this);
    Threads.repeat(
        timer,
        TICK,
        () -> {
          if (store.term() != 0) {
            store.locked(() -> current().tick());
          }
        });
  }

  @Override
  protected void shutDown() {
    timer.shutdownNow();
  }

  @Override
  public void gained(Transaction transaction) {
    state =
        new LockState(store, transaction, settings, () -> NANOSECONDS.toMillis(System.nanoTime()));
  }

  @Override
  public void lost() {
    if (state != null) {
      state.abandon();
      state = null;
    }
  }

  private LockState current() {
    if (state == null) {
      throw new NotLeaderException("");
    }
    return state;
  }

  private <P, Q extends MessageLite, R extends MessageLite> void serve(
      Method<Q, R> method, Function<LockState, P> part, Handler<P, Q, R> handler) {
    server.serve(
        method,
        (call, request) -> {
          Function<Transaction, R> work =
              transaction ->
                  handler.handle(part.apply(current()), transaction, call.caller(), request);
          return method.once()
              ? pastCaches(() -> store.runOnce(call.requestId(), method.replyParser(), work))
              : store.run(work);
        });
  }

  /** For a transaction that may leave its call waiting for a later one. */
  private <R> CompletableFuture<R> park(Function<Transaction, CompletableFuture<R>> work) {
    return store.run(work).thenCompose(reply -> reply);
  }

  /** Runs a change, and again once the caches that stood in its way are clear. */
  private <R> CompletableFuture<R> pastCaches(Supplier<CompletableFuture<R>> change) {
    return change
        .get()
        .exceptionallyCompose(
            thrown -> {
              if (!(thrown instanceof Caches.StillCached cached)) {
                return failedFuture(thrown);
              }
              return cached.cleared.thenComposeAsync(
                  done ->
                      store.locked(
                          () -> {
                            cached.stopWaiting.run();
                            return pastCaches(change);
                          }),
                  timer);
            });
  }
}
