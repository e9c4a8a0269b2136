package dev.quarry.common.rpc;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.MessageLite;
import dev.quarry.common.Backoff;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.RequestId;
import dev.quarry.common.security.Profile;
import io.netty.buffer.Unpooled;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Calls whichever master leads, and rides through a fail-over or a restart. Thread-safe. */
public final class Masters implements AutoCloseable {
  /** How long a call is retried beyond its method's own timeout. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Transport transport;
  private final List<String> addresses;
  private final long clientId = new SecureRandom().nextLong();
  private final AtomicInteger slots = new AtomicInteger();
  private final Deque<RequestId> finishedRequests = new ConcurrentLinkedDeque<>();
  private volatile String leader;
  private volatile boolean everAnswered;

  public Masters(Transport transport, List<String> addresses) {
    checkArgument(!addresses.isEmpty(), "a cluster has at least one master");
    this.transport = transport;
    this.addresses = List.copyOf(addresses);
    this.leader = addresses.get(0);
  }

  public static Masters connect(Profile profile) {
    return new Masters(new Transport(profile.token()), profile.masters());
  }

  public Transport transport() {
    return transport;
  }

  public List<String> addresses() {
    return addresses;
  }

  /** The master that the next call will try first. */
  public String presumedLeader() {
    return leader;
  }

  public <Q extends MessageLite, R extends MessageLite> R call(Method<Q, R> method, Q request) {
    return Futures.await(callAsync(method, request));
  }

  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> callAsync(
      Method<Q, R> method, Q request) {
    Retried<Q, R> call = new Retried<>(method, request, method.once() ? nextRequestId() : null);
    call.attempt(leader);
    return call.result;
  }

  /** Closes the transport too. */
  @Override
  public void close() {
    transport.close();
  }

  private RequestId nextRequestId() {
    RequestId last = finishedRequests.poll();
    return RequestId.newBuilder()
        .setClient(clientId)
        .setSlot(last == null ? slots.getAndIncrement() : last.getSlot())
        .setSequence(last == null ? 1 : last.getSequence() + 1)
        .build();
  }

  /** One call, from its first attempt to its last. Attempts never overlap. */
  private final class Retried<Q extends MessageLite, R extends MessageLite> {
    private final Method<Q, R> method;
    private final Q request;
    private final @Nullable RequestId id;
    private final Backoff backoff;
    private final CompletableFuture<R> result = new CompletableFuture<>();
    private int failures;

    Retried(Method<Q, R> method, Q request, @Nullable RequestId id) {
      this.method = method;
      this.request = request;
      this.id = id;
      this.backoff = new Backoff(PATIENCE.plus(method.timeout()));
    }

    void attempt(String master) {
      Duration timeout = Collections.min(List.of(method.timeout(), backoff.remaining()));
      transport
          .endpoint(master)
          .submit(method, request, id, Unpooled.EMPTY_BUFFER, timeout)
          .whenComplete(
              (reply, thrown) -> {
                if (thrown == null) {
                  everAnswered = true;
                  freeSlot();
                  result.complete(Endpoint.messageOf(reply));
                } else {
                  retryOrFail(master, QuarryException.from(thrown));
                }
              });
    }

    private void retryOrFail(String master, QuarryException failure) {
      try {
        if (failure.code() != ErrorCode.UNREACHABLE) {
          everAnswered = true;
        }
        if (!failure.code().isTransient() || result.isCancelled()) {
          throw failure;
        }
        if (++failures >= addresses.size() && !everAnswered) {
          throw unreachable("no master is running at " + String.join(", ", addresses), failure);
        }
        String next = chooseNext(master, failure);
        boolean silent = failure.code() != ErrorCode.UNAVAILABLE;
        Duration delay =
            backoff.next(silent ? unreachable(failure.getMessage(), failure) : failure);
        if (failures <= addresses.size() && !next.equals(master)) {
          attempt(next);
        } else {
          Futures.after(delay).thenRun(() -> attempt(next));
        }
      } catch (RuntimeException e) {
        freeSlot();
        result.completeExceptionally(e);
      }
    }

    private String chooseNext(String master, QuarryException failure) {
      String next = addresses.get((addresses.indexOf(master) + 1) % addresses.size());
      if (failure instanceof NotLeaderException redirect && !redirect.leader().isEmpty()) {
        next = redirect.leader();
      } else if (failure.code() == ErrorCode.UNAVAILABLE) {
        next = master;
      }
      leader = next;
      return next;
    }

    private void freeSlot() {
      if (id != null) {
        finishedRequests.push(id);
      }
    }

    private static QuarryException unreachable(String why, QuarryException cause) {
      return new QuarryException(
          ErrorCode.UNREACHABLE,
          "cannot reach the cluster: " + why + "; if it is down, run 'quarry cluster start'",
          cause);
    }
  }
}
