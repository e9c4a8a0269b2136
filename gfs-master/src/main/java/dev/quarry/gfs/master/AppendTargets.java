package dev.quarry.gfs.master;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Call;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.master.tree.MustSealFirst;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.AppendTargetRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.wire.ChunkProtocol;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives appenders the open chunk at a file's end. A new one is created on all of its replicas
 * before it joins the file, so that a replica without it is known to have lost it.
 */
final class AppendTargets {
  private final Master master;
  private final Sealer sealer;

  /** Holds new chunks until they are attached. It is renewed by each, and may then expire. */
  private final long session = new SecureRandom().nextLong() | 1;

  private final ConcurrentMap<Long, CompletableFuture<Boolean>> preparingByFile =
      new ConcurrentHashMap<>();

  /** A file, with its chunk if it has one that takes records. */
  private record Lookup(long file, int replication, @Nullable LocatedChunk target) {}

  AppendTargets(Master master, Sealer sealer) {
    this.master = master;
    this.sealer = sealer;
  }

  CompletableFuture<LocatedChunk> find(Call call, AppendTargetRequest request) {
    return sealer
        .whenSettled(() -> master.store.run(tx -> lookUp(tx, call, request)))
        .thenCompose(
            lookup ->
                lookup.target() != null
                    ? completedFuture(lookup.target())
                    : prepare(lookup).thenCompose(attached -> find(call, request)));
  }

  private Lookup lookUp(Transaction tx, Call call, AppendTargetRequest request) {
    Inode file = master.contents(tx, call).appendable(request.getPath());
    long tail = file.getTail();
    if (tail == 0) {
      return new Lookup(file.getId(), file.getReplication(), null);
    } else if (tail == request.getSpent() || !Chunks.get(tx, tail).getTakesRecords()) {
      throw new MustSealFirst(tail);
    }
    return new Lookup(
        file.getId(), file.getReplication(), new Locator(master, tx).forAppending(tail));
  }

  /** All appenders come for the next chunk at once, and share one. */
  private CompletableFuture<Boolean> prepare(Lookup lookup) {
    return Futures.shared(
        preparingByFile,
        lookup.file(),
        () ->
            master
                .store
                .run(tx -> allocate(tx, lookup.replication()))
                .thenCompose(chunk -> createAndAttach(chunk, lookup.file())));
  }

  private LocatedChunk allocate(Transaction tx, int replication) {
    master.term().renew(session);
    Chunk chunk = master.newChunk(replication, "").setHolder(session).setTakesRecords(true).build();
    return new Locator(master, tx).forAppending(Chunks.create(tx, chunk));
  }

  private CompletableFuture<Boolean> createAndAttach(LocatedChunk chunk, long file) {
    AppendRequest create =
        AppendRequest.newBuilder()
            .setGrant(chunk.getGrant())
            .setOffset(0)
            .setCreate(true)
            .setSync(true)
            .build();
    return master
        .call(chunk.getNodes(0), ChunkProtocol.APPEND, create)
        .handle((reply, failure) -> failure == null)
        .thenCompose(
            created -> master.store.run(tx -> attach(tx, chunk.getId(), created ? file : 0)))
        .thenApply(
            attached -> {
              if (!attached) {
                throw new QuarryException(
                    ErrorCode.UNAVAILABLE, "a new chunk could not be created");
              }
              return true;
            });
  }

  private static boolean attach(Transaction tx, long chunk, long fileId) {
    Inode file = Inodes.find(tx, fileId);
    boolean wanted = file != null && file.getTail() == 0 && file.getWriter() == 0;
    if (file != null && wanted && tx.get(Tables.DOOMED, Key.of(fileId)) == null) {
      Chunks.attach(tx, chunk, file);
    }
    Chunks.release(tx, chunk);
    return file != null;
  }
}
