package dev.quarry.gfs.data;

import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.ReleaseReply;
import dev.quarry.gfs.proto.ReleaseRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.proto.WriteRequest;
import dev.quarry.gfs.wire.MasterProtocol;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A client's standing as a writer. The master keeps the session's open chunks and files for as long
 * as it is renewed, which starts with the first of them. Thread-safe.
 */
public final class Session implements AutoCloseable {
  /** How long a write goes on trying other chunks before it fails. */
  static final Duration PATIENCE = Duration.ofSeconds(45);

  private static final Duration RETRY_RENEWAL = Duration.ofSeconds(1);

  private final Masters masters;
  private final String near;
  private final long id = new SecureRandom().nextLong() | 1;
  private final AtomicBoolean renewing = new AtomicBoolean();
  private volatile boolean closed;

  public Session(Masters masters, Neighbourhood neighbourhood) {
    this.masters = masters;
    this.near = neighbourhood.near();
  }

  public long id() {
    return id;
  }

  Masters masters() {
    return masters;
  }

  /** A new chunk, which the caller must hand back as {@linkplain ChunkWriter#finished finished}. */
  public ChunkWriter allocate(AllocateRequest.Builder request) {
    keepAlive();
    LocatedChunk chunk =
        masters.call(MasterProtocol.ALLOCATE, request.setSession(id).setNear(near).build());
    return new ChunkWriter(masters.transport(), chunk);
  }

  public WriteReply write(WriteRequest.Builder request) {
    if (!request.getClose()) {
      keepAlive();
    }
    return masters.call(MasterProtocol.WRITE, request.setSession(id).build());
  }

  /** Hands chunks back. If that fails, the master takes them when the session ends. */
  public CompletableFuture<ReleaseReply> release(List<FinishedChunk> chunks) {
    return masters.callAsync(
        MasterProtocol.RELEASE,
        ReleaseRequest.newBuilder().setSession(id).addAllFinished(chunks).build());
  }

  @Override
  public void close() {
    closed = true;
  }

  private void keepAlive() {
    if (renewing.compareAndSet(false, true)) {
      renew();
    }
  }

  private void renew() {
    if (!closed) {
      release(List.of())
          .thenApply(reply -> Duration.ofMillis(reply.getLeaseMillis() / 4))
          .exceptionally(failure -> RETRY_RENEWAL)
          .thenCompose(Futures::after)
          .thenRun(this::renew);
    }
  }
}
