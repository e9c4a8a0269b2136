package dev.quarry.gfs.data;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Transport;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.ReplicaFileReply;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.FileReads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The replica files that one reader has open on its own host. Thread-safe. */
final class DirectReplicas implements AutoCloseable {
  private static final int MAX_OPEN = 64;

  private record Replica(FileChannel file, BlockIndex index) {}

  private final Transport transport;
  private final Neighbourhood neighbourhood;
  private final Map<Long, Optional<Replica>> open = new LinkedHashMap<>(16, 0.75f, true);

  DirectReplicas(Transport transport, Neighbourhood neighbourhood) {
    this.transport = transport;
    this.neighbourhood = neighbourhood;
  }

  /** The bytes, or null if anything is amiss: the read over the network will find out what. */
  @Nullable Piece read(LocatedChunk chunk, long offset, int length) {
    Replica replica = replica(chunk);
    if (replica == null) {
      return null;
    }
    try {
      BlockIndex.Span span = replica.index().span(offset, length);
      return BlockPiece.verify(
          FileReads.read(replica.file(), span.position(), span.bytes()), offset, length);
    } catch (IOException | QuarryException e) {
      forget(chunk.getId());
      return null;
    }
  }

  boolean canRead(LocatedChunk chunk) {
    return replica(chunk) != null;
  }

  private synchronized @Nullable Replica replica(LocatedChunk chunk) {
    Optional<Replica> replica = open.computeIfAbsent(chunk.getId(), id -> connect(chunk));
    if (open.size() > MAX_OPEN) {
      close(requireNonNull(open.remove(open.keySet().iterator().next())));
    }
    return replica.orElse(null);
  }

  private Optional<Replica> connect(LocatedChunk chunk) {
    NodeInfo node = chunk.getNodesCount() == 0 ? null : neighbourhood.rank(chunk).get(0);
    if (node == null || !neighbourhood.mayReadDirectly(node)) {
      return Optional.empty();
    }
    try {
      GrantRequest request = GrantRequest.newBuilder().setGrant(chunk.getGrant()).build();
      ReplicaFileReply reply =
          Futures.await(
              transport.endpoint(node.getAddress()).call(ChunkProtocol.REPLICA_FILE, request));
      BlockIndex index = BlockIndex.decode(reply.getIndex().asReadOnlyByteBuffer());
      return Optional.of(new Replica(FileChannel.open(Path.of(reply.getPath())), index));
    } catch (AccessDeniedException e) {
      neighbourhood.cannotReadDirectly(node);
    } catch (IOException | QuarryException e) {
      neighbourhood.shun(node);
    }
    return Optional.empty();
  }

  private synchronized void forget(long chunk) {
    Optional<Replica> replica = open.put(chunk, Optional.empty());
    if (replica != null) {
      close(replica);
    }
  }

  @Override
  public synchronized void close() {
    open.values().forEach(DirectReplicas::close);
    open.clear();
  }

  private static void close(Optional<Replica> replica) {
    try {
      if (replica.isPresent()) {
        replica.get().file().close();
      }
    } catch (IOException e) {
      throw QuarryException.from(e);
    }
  }
}
