package dev.quarry.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.OpenReply;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.proto.ReadReply;
import dev.quarry.lock.proto.ReadRequest;
import dev.quarry.lock.proto.WatchRequest;
import dev.quarry.lock.wire.LockPaths;
import dev.quarry.lock.wire.LockProtocol;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * A client's standing with the lock service, renewed in the background. Its locks, watches and
 * ephemeral files end with it. Thread-safe.
 */
public final class Session implements AutoCloseable {
  /** A session that cannot say goodbye in this time is left to expire. */
  static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

  private static final Duration FOREVER = Duration.ofDays(100 * 365);

  private final LockClient client;
  private final long id;
  private final boolean caches;
  private final SessionLease lease;
  private final Inbox inbox;
  private final SessionCalls calls;
  private final AtomicLong lastHandle = new AtomicLong();

  private Session(LockClient client, OpenReply opened, boolean caches, Moment asked) {
    this.client = client;
    this.id = opened.getSession();
    this.caches = caches;
    lease = new SessionLease(client.timer, client.callbacks, opened, asked);
    inbox = new Inbox(opened);
    calls = new SessionCalls(client.masters, lease);
    lease.ended().thenAccept(inbox::close);
  }

  static Session open(LockClient client, SessionOptions options) {
    OpenRequest.Builder request = OpenRequest.newBuilder().setCaches(options.caches());
    if (options.lease() != null) {
      request.setLeaseMillis(options.lease().toMillis());
    }
    Moment asked = Moment.now();
    OpenReply opened = client.masters.call(LockProtocol.OPEN, request.build());
    Session session = new Session(client, opened, options.caches(), asked);
    session.lease.start();
    session.keepAlive();
    return session;
  }

  /** Judged by the clock at this moment, so it is right even just after a long pause. */
  public SessionState state() {
    return lease.state();
  }

  /**
   * Tells the listener the present state and each later one, on a thread that all of the client's
   * listeners share.
   */
  public void onStateChange(Consumer<SessionState> listener) {
    lease.addListener(listener);
  }

  /** Waits for an exclusive lock. The file is created, empty, if there is none. */
  public Lock lock(String path) {
    return lock(path, LockOptions.EXCLUSIVE);
  }

  /** Waits for a lock, behind all who asked earlier. Locks are not re-entrant. */
  public Lock lock(String path, LockOptions options) {
    return tryLock(path, options, FOREVER).orElseThrow();
  }

  /** As {@link #lock}, but gives up after the timeout, which may be zero. */
  public Optional<Lock> tryLock(String path, LockOptions options, Duration timeout) {
    Duration bounded = Collections.min(List.of(timeout, FOREVER));
    return new Claim(calls, lease, nextHandle())
        .acquire(LockPaths.normalize(path), options, bounded);
  }

  /** Creates a file that is deleted when this session ends, and returns its generation. */
  public long createEphemeral(String path, byte[] content) {
    lease.checkOpen();
    return client.write(path, content, Condition.ABSENT, id);
  }

  /** As {@link LockClient#read}, and as consistent, but from the cache if the session has one. */
  public Optional<Contents> read(String path) {
    lease.checkOpen();
    if (!caches) {
      return client.read(path);
    }
    String normal = LockPaths.normalize(path);
    // The lease first: a reply that renews it has by then emptied the cache of what is stale.
    boolean trusted = lease.state() == SessionState.SAFE;
    Contents cached = trusted ? inbox.cached(normal) : null;
    if (cached != null) {
      return Optional.of(cached);
    }
    long epoch = inbox.cacheEpoch();
    ReadReply reply =
        client.masters.call(
            LockProtocol.READ,
            ReadRequest.newBuilder().setPath(normal).setCachingSession(id).build());
    Optional<Contents> contents = Contents.of(reply);
    if (reply.getCacheable()) {
      inbox.cache(normal, contents.orElseThrow(), epoch);
    }
    return contents;
  }

  /**
   * Reports each later change to the path and to the entries directly in it. It need not exist yet.
   */
  public Watch watch(String path) {
    Handle handle = nextHandle();
    WatchRequest request =
        WatchRequest.newBuilder().setWatch(handle).setPath(LockPaths.normalize(path)).build();
    Watch watch =
        new Watch(
            () -> {
              inbox.removeWatch(handle.getId());
              calls.send(LockProtocol.UNWATCH, handle);
            });
    inbox.addWatch(handle.getId(), watch);
    CompletableFuture<Nothing> registered = calls.send(LockProtocol.WATCH, request);
    try {
      Futures.await(registered);
      return watch;
    } catch (QuarryException e) {
      registered.whenComplete((done, failure) -> watch.close());
      throw e;
    }
  }

  /** Releases the session's locks, with no lock-delay, and deletes its ephemeral files. */
  @Override
  public void close() {
    Futures.awaitEnd(startClosing(), CLOSE_PATIENCE);
  }

  CompletableFuture<Nothing> startClosing() {
    return lease.end(new QuarryException(ErrorCode.CANCELLED, "the session is closed"))
        ? client.masters.callAsync(LockProtocol.CLOSE, Handle.newBuilder().setSession(id).build())
        : completedFuture(Nothing.getDefaultInstance());
  }

  void whenEnded(Runnable action) {
    lease.ended().thenRun(action);
  }

  private Handle nextHandle() {
    return Handle.newBuilder().setSession(id).setId(lastHandle.incrementAndGet()).build();
  }

  /** One call is always at the master, which answers early when it has news. */
  private void keepAlive() {
    Moment asked = Moment.now();
    KeepAliveRequest request =
        inbox.acknowledgement().setSession(id).setWaitMillis(lease.spareMillis()).build();
    calls
        .send(LockProtocol.KEEP_ALIVE.withTimeout(lease.callTimeout()), request)
        .thenAccept(
            reply -> {
              inbox.receive(reply);
              lease.renew(asked, reply.getLeaseMillis());
              keepAlive();
            })
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                lease.end(QuarryException.from(failure));
              }
            });
  }
}
