package dev.quarry.gfs.chunkserver;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.codahale.metrics.Meter;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Transport;
import dev.quarry.gfs.proto.AppendReply;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.FenceReply;
import dev.quarry.gfs.proto.Grant;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LengthReply;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.Grants;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Serves the calls that grow a replica and end its growth. */
final class AppendService {
  /** An open replica holds a descriptor and cannot be repaired. Its writer moves on unaware. */
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(5);

  private final ReplicaStore store;
  private final Grants grants;
  private final Transport transport;
  private final Executor diskThreads;
  private final Meter bytesWritten;
  private final Set<Replica> opened = ConcurrentHashMap.newKeySet();

  AppendService(NodeContext node, ReplicaStore store, Executor diskThreads) {
    this.store = store;
    this.grants = new Grants(node.key());
    this.transport = node.transport();
    this.diskThreads = diskThreads;
    this.bytesWritten = node.metrics().meter("chunkserver.written-bytes");
    node.server().serve(ChunkProtocol.APPEND, this::append);
    node.server().serve(ChunkProtocol.LENGTH, (call, request) -> completedFuture(length(request)));
    node.server()
        .serve(
            ChunkProtocol.FENCE,
            (call, request) -> Futures.supply(diskThreads, () -> fence(request.getChunk())));
  }

  void sealIdleReplicas() throws IOException {
    opened.removeIf(replica -> replica.open() == null);
    for (Replica replica : opened) {
      OpenReplica open = replica.open();
      if (open != null && open.isIdleFor(LONGEST_IDLE)) {
        store.seal(replica);
      }
    }
  }

  private CompletableFuture<AppendReply> append(Call call, AppendRequest request) {
    Grant grant =
        request.getCreate()
            ? grants.current(request.getGrant())
            : grants.authentic(request.getGrant());
    int hop = request.getHop();
    if (hop < 0 || hop >= grant.getPipelineCount() || (hop > 0 && !call.caller().isNode())) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the grant is not one to append");
    }
    int count = verify(call.payload());
    Replica replica = request.getCreate() ? create(grant, hop) : store.find(grant.getChunk());
    OpenReplica open = replica == null ? null : replica.open();
    if (replica == null || open == null) {
      return request.hasOffset() ? failedFuture(sealed()) : completedFuture(OpenReplica.REFUSED);
    }
    bytesWritten.mark(count);
    CompletableFuture<AppendReply> reply = open.append(request, call.payload(), count);
    if (!request.getSeal()) {
      return reply;
    }
    return reply.thenCompose(
        done ->
            Futures.supply(
                diskThreads,
                () -> {
                  store.seal(replica);
                  return done;
                }));
  }

  /** Checks that the payload is nothing or exactly one intact append, and returns its length. */
  private static int verify(ByteBuf payload) {
    Blocks blocks = new Blocks(payload.nioBuffer());
    int count = 0;
    boolean ended = !payload.isReadable();
    while (!ended && blocks.isIntact() && !blocks.is(Blocks.END)) {
      count += blocks.length();
      ended = blocks.is(Blocks.LAST);
      blocks.next();
    }
    if (!ended
        || blocks.position() != payload.readableBytes()
        || (count == 0 && payload.isReadable())) {
      throw new QuarryException(ErrorCode.CORRUPT, "an append was damaged on its way");
    }
    GfsLimits.check(count, GfsLimits.RECORD_BYTES, "bytes in an append");
    return count;
  }

  private Replica create(Grant grant, int hop) {
    Disk disk = store.chooseDisk(grant.getEnd());
    ReplicaName name = new ReplicaName(grant.getChunk(), 0, ReplicaName.Kind.OPEN);
    ReplicaWriter writer = new ReplicaWriter(disk, name);
    // A lane for each hop: nodes that forward to each other in a ring cannot block one another.
    Endpoint next =
        hop + 1 < grant.getPipelineCount()
            ? transport.endpoint(grant.getPipeline(hop + 1), "append-" + (hop + 1))
            : null;
    AppendQueue queue = new AppendQueue(writer, diskThreads, disk::probe);
    Replica replica = new Replica(disk, name, new OpenReplica(writer, queue, grant.getEnd(), next));
    store.add(replica);
    opened.add(replica);
    return replica;
  }

  private LengthReply length(GrantRequest request) {
    OpenReplica open = store.get(grants.current(request.getGrant()).getChunk()).open();
    if (open == null) {
      throw sealed();
    }
    return LengthReply.newBuilder().setLength(open.acknowledged()).build();
  }

  private FenceReply fence(long chunk) throws IOException {
    Replica replica = store.find(chunk);
    if (replica == null) {
      return FenceReply.getDefaultInstance();
    }
    store.seal(replica);
    ReplicaName name = replica.name();
    return FenceReply.newBuilder()
        .setPresent(true)
        .setLength(name.length())
        .setWhole(name.kind() == ReplicaName.Kind.CHUNK)
        .build();
  }

  private static QuarryException sealed() {
    return new QuarryException(ErrorCode.SEALED, "the chunk is sealed");
  }
}
