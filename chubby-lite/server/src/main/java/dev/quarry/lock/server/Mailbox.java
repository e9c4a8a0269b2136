package dev.quarry.lock.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.lock.proto.KeepAliveReply;
import dev.quarry.lock.proto.Notice;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a session has yet to acknowledge, and the keep-alive that waits to carry it there. */
final class Mailbox {
  private static final int ITEMS_PER_REPLY = 1000;

  private record Posted(Notice notice, long millis) {}

  private record Invalidation(
      long number, String path, long millis, CompletableFuture<Nothing> dropped) {}

  private record Parked(KeepAliveReply lease, CompletableFuture<KeepAliveReply> reply) {}

  private final Deque<Posted> notices = new ArrayDeque<>(0);
  private final Deque<Invalidation> invalidations = new ArrayDeque<>(0);
  private long lastInvalidation;
  private @Nullable Parked parked;

  void post(Notice notice, long nowMillis) {
    notices.add(new Posted(notice, nowMillis));
    answer();
  }

  /** Completes when the client has dropped the file from its cache, or its session has ended. */
  CompletableFuture<Nothing> invalidate(String path, long nowMillis) {
    CompletableFuture<Nothing> dropped = new CompletableFuture<>();
    invalidations.add(new Invalidation(++lastInvalidation, path, nowMillis, dropped));
    answer();
    return dropped;
  }

  void acknowledgeNotices(long revision) {
    while (oldestRevision() <= revision && !notices.isEmpty()) {
      notices.remove();
    }
  }

  void acknowledgeInvalidations(long number) {
    while (!invalidations.isEmpty() && invalidations.element().number() <= number) {
      invalidations.remove().dropped().complete(Nothing.getDefaultInstance());
    }
  }

  /** {@code Long.MAX_VALUE} if all notices are acknowledged. */
  long oldestRevision() {
    return notices.isEmpty() ? Long.MAX_VALUE : notices.element().notice().getRevision();
  }

  /** The last time at which the client owed no acknowledgement that it still owes. */
  long caughtUpMillis(long nowMillis) {
    return Math.min(
        notices.isEmpty() ? nowMillis : notices.element().millis(),
        invalidations.isEmpty() ? nowMillis : invalidations.element().millis());
  }

  /** Gives the lease back, with the news, as soon as there is any or the wait is over. */
  CompletableFuture<KeepAliveReply> park(KeepAliveReply lease, long waitMillis) {
    answer();
    CompletableFuture<KeepAliveReply> reply = new CompletableFuture<>();
    parked = new Parked(lease, reply);
    if (waitMillis <= 0 || !notices.isEmpty() || !invalidations.isEmpty()) {
      answer();
    }
    return reply.completeOnTimeout(lease, waitMillis, MILLISECONDS);
  }

  /** Fails the keep-alive, and lets go of the writers that wait for this client. */
  void close(QuarryException reason) {
    if (parked != null) {
      parked.reply().completeExceptionally(reason);
    }
    notices.clear();
    acknowledgeInvalidations(Long.MAX_VALUE);
  }

  private void answer() {
    if (parked != null) {
      KeepAliveReply.Builder reply = parked.lease().toBuilder();
      Iterables.limit(notices, ITEMS_PER_REPLY)
          .forEach(posted -> reply.addNotices(posted.notice()));
      Iterables.limit(invalidations, ITEMS_PER_REPLY)
          .forEach(stale -> reply.addStalePaths(stale.path()).setInvalidation(stale.number()));
      parked.reply().complete(reply.build());
      parked = null;
    }
  }
}
