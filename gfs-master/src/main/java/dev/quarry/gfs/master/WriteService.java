package dev.quarry.gfs.master;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Contents;
import dev.quarry.gfs.master.tree.Writes;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.Grant;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.ReleaseReply;
import dev.quarry.gfs.proto.ReleaseRequest;
import dev.quarry.gfs.proto.ReplaceRequest;
import dev.quarry.gfs.proto.SealReply;
import dev.quarry.gfs.proto.SealRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.concurrent.CompletableFuture;

/** Serves the calls of streams and of compactions: chunks are handed out, and extents come back. */
record WriteService(Master master, Sealer sealer) {
  void serveOn(RpcServer server) {
    Store store = master.store;
    server.serve(
        MasterProtocol.ALLOCATE,
        (call, request) ->
            store.runOnce(
                call.requestId(), LocatedChunk.parser(), tx -> allocate(tx, call, request)));
    server.serve(
        MasterProtocol.WRITE,
        (call, request) ->
            sealer.changeOnce(
                call,
                WriteReply.parser(),
                (tx, contents) ->
                    writes(tx, request.getSession()).write(request, call.caller(), contents)));
    server.serve(MasterProtocol.RELEASE, (call, request) -> store.run(tx -> release(tx, request)));
    server.serve(
        MasterProtocol.REPLACE,
        (call, request) ->
            store.runOnce(call.requestId(), Nothing.parser(), tx -> replace(tx, request)));
    server.serve(MasterProtocol.SEAL, (call, request) -> seal(request));
  }

  private LocatedChunk allocate(Transaction tx, Call call, AllocateRequest request) {
    Contents contents = master.contents(tx, call);
    if (request.hasCheck()) {
      contents.checkDestination(request.getCheck(), request.getBytesSoFar());
    }
    master.term().renew(request.getSession());
    Chunk.Builder chunk =
        master.newChunk(contents.replication(request.getReplication()), request.getNear());
    long id = Chunks.create(tx, chunk.setHolder(request.getSession()).build());
    return new Locator(master, tx).forAppending(id);
  }

  private ReleaseReply release(Transaction tx, ReleaseRequest request) {
    writes(tx, request.getSession()).giveUp(request.getFinishedList(), request.getFile());
    return ReleaseReply.newBuilder().setLeaseMillis(master.term().leaseMillis()).build();
  }

  private Nothing replace(Transaction tx, ReplaceRequest request) {
    writes(tx, request.getSession()).replace(request);
    return Nothing.getDefaultInstance();
  }

  private CompletableFuture<SealReply> seal(SealRequest request) {
    Grant grant = master.grants.authentic(request.getGrant());
    return sealer
        .seal(grant.getChunk())
        .thenCompose(chunk -> master.store.run(tx -> describe(tx, grant, chunk)));
  }

  private SealReply describe(Transaction tx, Grant grant, Chunk sealed) {
    SealReply.Builder reply = SealReply.newBuilder().setLength(sealed.getLength());
    if (grant.getAppend()) {
      LocatedChunk located = new Locator(master, tx).forAppending(grant.getChunk());
      int minimum = sealed.getLength() == 0 ? 0 : master.fleet().minimumReplicas(sealed);
      reply.setChunk(located).setSafe(located.getNodesCount() >= minimum);
    }
    return reply.build();
  }

  private Writes writes(Transaction tx, long session) {
    master.term().renew(session);
    return new Writes(tx, session, chunk -> master.noteSeal(tx, chunk));
  }
}
