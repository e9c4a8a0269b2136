package dev.quarry.bench.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.RateLimiter;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.CreateOptions;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.Destination;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.ReleaseRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.proto.WriteRequest;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;

/** Creates files of one chunk each with a writer's own calls to the master, but sends no data. */
final class Filler {
  private static final int IN_FLIGHT = 512;

  private final Masters masters;
  private final Map<String, SimulatedChunkserver> servers;

  Filler(Masters masters, Map<String, SimulatedChunkserver> servers) {
    this.masters = masters;
    this.servers = servers;
  }

  void fill(long files, LongFunction<String> pathOf) throws InterruptedException {
    Semaphore window = new Semaphore(IN_FLIGHT);
    CompletableFuture<Nothing> outcome = new CompletableFuture<>();
    long session = ThreadLocalRandom.current().nextLong() | 1;
    ReleaseRequest renewal = ReleaseRequest.newBuilder().setSession(session).build();
    RateLimiter renewals = RateLimiter.create(0.2);
    for (long file = 0; file < files && !outcome.isDone(); file++) {
      if (renewals.tryAcquire()) {
        masters.call(MasterProtocol.RELEASE, renewal);
      }
      window.acquire();
      create(session, pathOf.apply(file))
          .whenComplete(
              (reply, failure) -> {
                if (failure != null) {
                  outcome.completeExceptionally(failure);
                }
                window.release();
              });
    }
    window.acquire(IN_FLIGHT);
    outcome.complete(Nothing.getDefaultInstance());
    Futures.await(outcome);
  }

  private CompletableFuture<WriteReply> create(long session, String path) {
    Destination destination =
        Destination.newBuilder()
            .setPath(path)
            .setCreate(Destination.Create.newBuilder().setMode(CreateOptions.DEFAULTS.mode()))
            .build();
    AllocateRequest allocate =
        AllocateRequest.newBuilder().setSession(session).setCheck(destination).build();
    return masters
        .callAsync(MasterProtocol.ALLOCATE, allocate)
        .thenCompose(chunk -> publish(session, destination, chunk));
  }

  private CompletableFuture<WriteReply> publish(
      long session, Destination destination, LocatedChunk chunk) {
    for (NodeInfo node : chunk.getNodesList()) {
      requireNonNull(servers.get(node.getName())).hold(chunk.getId());
    }
    long length = SimulatedChunkserver.CHUNK_BYTES;
    return masters.callAsync(
        MasterProtocol.WRITE,
        WriteRequest.newBuilder()
            .setSession(session)
            .addExtents(Extent.newBuilder().setChunk(chunk.getId()).setLength(length))
            .addFinished(FinishedChunk.newBuilder().setChunk(chunk.getId()).setLength(length))
            .setDestination(destination)
            .setPublish(true)
            .setClose(true)
            .build());
  }
}
