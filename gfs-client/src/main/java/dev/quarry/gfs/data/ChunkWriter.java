package dev.quarry.gfs.data;

import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Transport;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.Packet;
import java.util.concurrent.CompletableFuture;

/** Sends the appends of an open chunk's only writer down its pipeline, in order. Thread-safe. */
public final class ChunkWriter {
  /** What must be true at every replica before an append is acknowledged. */
  public enum Until {
    WRITTEN,
    SYNCED,
    SEALED
  }

  private final LocatedChunk chunk;
  private final Endpoint primary;
  private boolean created;
  private long sent;
  private volatile long sealedLength = -1;

  ChunkWriter(Transport transport, LocatedChunk chunk) {
    this.chunk = chunk;
    this.primary = primaryOf(transport, chunk);
  }

  static Endpoint primaryOf(Transport transport, LocatedChunk chunk) {
    return transport.endpoint(chunk.getNodes(0).getAddress(), "append");
  }

  LocatedChunk chunk() {
    return chunk;
  }

  /** The bytes that still fit. */
  synchronized long room() {
    return chunk.getCapacity() - sent;
  }

  /** Sends a packet, which stays the caller's to close, and tells where it lies in the chunk. */
  public synchronized CompletableFuture<Extent> append(Packet packet, Until until) {
    AppendRequest request =
        AppendRequest.newBuilder()
            .setGrant(chunk.getGrant())
            .setOffset(sent)
            .setCreate(!created)
            .setSync(until != Until.WRITTEN)
            .setSeal(until == Until.SEALED)
            .build();
    Extent extent = extent(sent, packet.length());
    created = true;
    sent += packet.length();
    return primary
        .send(ChunkProtocol.APPEND, request, packet.blocks().retainedDuplicate())
        .thenApply(
            reply -> {
              if (until == Until.SEALED) {
                sealedLength = extent.getOffset() + extent.getLength();
              }
              return extent;
            });
  }

  Extent extent(long offset, long length) {
    return Extent.newBuilder().setChunk(chunk.getId()).setOffset(offset).setLength(length).build();
  }

  /**
   * What to tell the master when giving the chunk up. It seals a chunk that this writer did not.
   */
  public FinishedChunk finished() {
    FinishedChunk.Builder finished = FinishedChunk.newBuilder().setChunk(chunk.getId());
    return (sealedLength < 0 ? finished : finished.setLength(sealedLength)).build();
  }
}
