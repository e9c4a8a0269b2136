package dev.quarry.lock;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.lock.proto.AcquireReply;
import dev.quarry.lock.proto.AcquireRequest;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.wire.LockProtocol;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One request for a lock, from asking to giving it up. */
final class Claim {
  private final SessionCalls calls;
  private final SessionLease lease;
  private final Handle handle;

  Claim(SessionCalls calls, SessionLease lease, Handle handle) {
    this.calls = calls;
    this.lease = lease;
    this.handle = handle;
  }

  Optional<Lock> acquire(String path, LockOptions options, Duration timeout) {
    AcquireRequest.Builder request =
        AcquireRequest.newBuilder()
            .setClaim(handle)
            .setPath(path)
            .setShared(options.shared())
            .setLabel(options.label());
    if (options.delay() != null) {
      request.setDelayMillis(options.delay().toMillis());
    }
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    long leftMillis = Math.max(0, timeout.toMillis());
    do {
      request.setWaitMillis((int) Math.min(leftMillis, LockProtocol.LONGEST_WAIT.toMillis()));
      AcquireReply reply = ask(request.build());
      if (reply.getSequencer() != 0) {
        return Optional.of(new Lock(this, new Sequencer(path, reply.getSequencer())));
      }
      request.setTicket(reply.getTicket());
      leftMillis = NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
    } while (leftMillis > 0);
    release();
    return Optional.empty();
  }

  boolean isSafe() {
    return lease.state() == SessionState.SAFE;
  }

  /** Does not throw if the session has ended, since that releases the lock too. */
  void release() {
    try {
      Futures.await(calls.send(LockProtocol.RELEASE, handle));
    } catch (QuarryException e) {
      if (!lease.ended().isDone()) {
        throw e;
      }
    }
  }

  private AcquireReply ask(AcquireRequest request) {
    CompletableFuture<AcquireReply> call = calls.send(LockProtocol.ACQUIRE, request);
    try {
      AcquireReply reply = Futures.await(call);
      // This process may have stood still since the grant, for longer than its lease.
      lease.awaitSafe();
      return reply;
    } catch (QuarryException e) {
      if (Thread.currentThread().isInterrupted()) {
        // Twice, because a retry of the call may reach the master after the first release.
        calls.send(LockProtocol.RELEASE, handle);
        call.thenRun(() -> calls.send(LockProtocol.RELEASE, handle));
      }
      throw e;
    }
  }
}
