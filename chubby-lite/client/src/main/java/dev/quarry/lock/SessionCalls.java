package dev.quarry.lock;

import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.Method;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a session's calls, all harmless to repeat, for as long as the session lasts. */
final class SessionCalls {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Masters masters;
  private final SessionLease lease;
  private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();

  SessionCalls(Masters masters, SessionLease lease) {
    this.masters = masters;
    this.lease = lease;
    lease.ended().thenAccept(reason -> open.forEach(call -> call.completeExceptionally(reason)));
  }

  /** Fails only if a master refuses the call or the session ends. */
  @SuppressWarnings("CollectionUndefinedEquality") // A CompletableFuture equals only itself.
  <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> send(
      Method<Q, R> method, Q request) {
    CompletableFuture<R> result = new CompletableFuture<>();
    open.add(result);
    result.whenComplete((reply, failure) -> open.remove(result));
    attempt(method, request, result);
    return result;
  }

  private <Q extends MessageLite, R extends MessageLite> void attempt(
      Method<Q, R> method, Q request, CompletableFuture<R> result) {
    if (lease.ended().isDone()) {
      result.completeExceptionally(lease.ended().join());
      return;
    }
    masters
        .callAsync(method, request)
        .whenComplete(
            (reply, thrown) -> {
              if (thrown == null) {
                result.complete(reply);
                return;
              }
              QuarryException failure = QuarryException.from(thrown);
              if (failure.code().isTransient()) {
                Futures.after(PAUSE).thenRun(() -> attempt(method, request, result));
              } else if (failure.code() == ErrorCode.LEASE_EXPIRED) {
                lease.end(failure);
              } else {
                result.completeExceptionally(failure);
              }
            });
  }
}
