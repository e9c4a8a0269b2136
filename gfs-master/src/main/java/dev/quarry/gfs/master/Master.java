package dev.quarry.gfs.master;

import com.google.protobuf.MessageLite;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Leadership;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Fleet;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Member;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Contents;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.proto.CopyRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.Grants;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What all of the GFS master's services stand on: the store, and the present term's memory. */
final class Master implements Leadership {
  final Store store;
  final Settings settings;
  final Grants grants;
  final long chunkBytes;
  final int defaultReplication;
  private final Transport transport;
  private volatile @Nullable Term term;

  Master(NodeContext node, Store store) {
    this.store = store;
    this.settings = node.settings();
    this.grants = new Grants(node.key());
    this.chunkBytes = settings.get(GfsSettings.CHUNK_SIZE);
    this.defaultReplication = settings.get(GfsSettings.REPLICAS);
    this.transport = node.transport();
  }

  @Override
  public void gained(Transaction tx) {
    if (Tables.initialize(tx)) {
      Inodes.createRoot(tx);
    }
    Term fresh = new Term(settings);
    for (Row<Member> row : tx.scan(Tables.MEMBERS, Key.EMPTY, Integer.MAX_VALUE)) {
      NodeInfo node = fresh.fleet.enrol(row.value()).node();
      tx.afterCommit(() -> call(node, ChunkProtocol.WAKE, Nothing.getDefaultInstance()));
    }
    term = fresh;
  }

  @Override
  public void lost() {
    term = null;
  }

  /** The present term. Use it only under the store's lock. */
  Term term() {
    Term current = term;
    if (current == null) {
      throw new NotLeaderException("");
    }
    return current;
  }

  Fleet fleet() {
    return term().fleet;
  }

  /** Refuses work that began in another term, whose memory it relied on. */
  void checkStill(Term began) {
    if (!began.equals(term)) {
      throw new NotLeaderException("");
    }
  }

  Contents contents(Transaction tx, Call call) {
    return new Contents(tx, call.caller(), defaultReplication);
  }

  /** The record of a chunk that is about to be created, with its pipeline chosen. */
  Chunk.Builder newChunk(int replication, String near) {
    Chunk.Builder chunk = Chunk.newBuilder().setCapacity(chunkBytes).setReplication(replication);
    for (Server server : fleet().choosePipeline(replication, chunkBytes, near)) {
      chunk.addPlaced(server.node().getName());
    }
    return chunk;
  }

  /** Tells the fleet of a seal, once that is committed. */
  void noteSeal(Transaction tx, long id) {
    Chunk chunk = Chunks.get(tx, id);
    Fleet fleet = fleet();
    tx.afterCommit(() -> fleet.sealed(id, chunk));
  }

  <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      NodeInfo node, Method<Q, R> method, Q request) {
    return transport.endpoint(node.getAddress()).call(method, request);
  }

  CompletableFuture<Nothing> copy(long chunk, long length, List<Server> sources, Server target) {
    CopyRequest.Builder request = CopyRequest.newBuilder().setChunk(chunk).setLength(length);
    sources.forEach(source -> request.addSources(source.node().getAddress()));
    return call(target.node(), ChunkProtocol.COPY, request.build());
  }
}
