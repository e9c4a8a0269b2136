package dev.quarry.gfs.master;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Member;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.proto.DrainRequest;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.HeartbeatReply;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves chunkservers' heartbeats, and operators' questions and wishes about them. */
final class FleetService {
  private static final Logger LOG = LoggerFactory.getLogger(FleetService.class);
  private static final Nothing NOTHING = Nothing.getDefaultInstance();

  private final Master master;
  private final Runnable wakeUpkeep;

  /** The connection that each server last used. The store's lock guards it. */
  private final Map<String, CompletableFuture<Nothing>> connections = new HashMap<>();

  FleetService(Master master, Runnable wakeUpkeep) {
    this.master = master;
    this.wakeUpkeep = wakeUpkeep;
  }

  void serveOn(RpcServer server) {
    Store store = master.store;
    server.serve(MasterProtocol.HEARTBEAT, this::heartbeat);
    server.serve(
        MasterProtocol.REPORT, (call, request) -> store.run(tx -> master.fleet().report()));
    server.serve(MasterProtocol.DRAIN, (call, request) -> store.run(tx -> drain(tx, request)));
    server.serve(MasterProtocol.REBALANCE, (call, request) -> store.run(tx -> rebalance()));
  }

  private CompletableFuture<HeartbeatReply> heartbeat(Call call, Heartbeat beat) {
    HeartbeatReply.Builder reply = HeartbeatReply.newBuilder();
    return master
        .store
        .run(
            tx -> {
              enrol(tx, beat.getNode());
              List<@Nullable Chunk> chunks = new ArrayList<>();
              beat.getReplicasList()
                  .forEach(report -> chunks.add(Chunks.find(tx, report.getChunk())));
              long lastChunk = chunks.isEmpty() ? 0 : Ids.CHUNK.last(tx);
              tx.afterCommit(
                  () -> {
                    reply.setRegisterAgain(!master.fleet().heartbeat(beat, chunks, lastChunk));
                    watch(beat.getNode().getName(), call.disconnected());
                  });
              return reply;
            })
        .thenApply(HeartbeatReply.Builder::build);
  }

  private void enrol(Transaction tx, NodeInfo node) {
    Member known = tx.get(Tables.MEMBERS, Key.of(node.getName()));
    if (known == null || !known.getNode().equals(node)) {
      LOG.info("Chunkserver {} is at {}", node.getName(), node.getAddress());
      save(
          tx,
          Member.newBuilder()
              .setNode(node)
              .setDraining(known != null && known.getDraining())
              .build());
    }
  }

  @SuppressWarnings("ReferenceEquality") // a connection has one future, which stands for it
  private void watch(String name, CompletableFuture<Nothing> connection) {
    if (connections.put(name, connection) != connection) {
      connection.thenRun(
          () ->
              master.store.run(
                  tx -> {
                    boolean latest = connections.remove(name, connection);
                    Server server = master.fleet().roster().named(name);
                    if (latest && server != null) {
                      master.fleet().disconnected(server);
                    }
                    return NOTHING;
                  }));
    }
  }

  private Nothing drain(Transaction tx, DrainRequest request) {
    Member member = tx.get(Tables.MEMBERS, Key.of(request.getNode()));
    if (member == null) {
      throw new QuarryException(
          ErrorCode.NOT_FOUND, "no chunkserver is called '" + request.getNode() + "'");
    }
    int remaining = master.fleet().roster().members() - 1;
    if (!request.getCancel() && !member.getDraining() && remaining < master.defaultReplication) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED,
          "only %d chunkservers would remain for %d replicas; add one first"
              .formatted(remaining, master.defaultReplication));
    }
    save(tx, member.toBuilder().setDraining(!request.getCancel()).build());
    return NOTHING;
  }

  private Nothing rebalance() {
    master.fleet().rebalance();
    wakeUpkeep.run();
    return NOTHING;
  }

  private void save(Transaction tx, Member member) {
    tx.put(Tables.MEMBERS, Key.of(member.getNode().getName()), member);
    tx.afterCommit(() -> master.fleet().enrol(member));
  }
}
