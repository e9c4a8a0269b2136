package dev.quarry.gfs;

import dev.quarry.common.Futures;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.data.ExtentMap;
import dev.quarry.gfs.proto.ClusterReport;
import dev.quarry.gfs.proto.DrainRequest;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.LocatedExtent;
import dev.quarry.gfs.proto.TrashReply;
import dev.quarry.gfs.proto.TrashRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.gfs.wire.MasterProtocol;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Looks after the file system: its trash, its chunkservers and the health of its files. */
public final class GfsAdmin {
  /** Something in the trash. Its status has the path that it was deleted from. */
  public record Trashed(FileStatus status, Instant deleted) {}

  private final Masters masters;

  GfsAdmin(Masters masters) {
    this.masters = masters;
  }

  /** Visits what the caller has put in the trash or, for an administrator, what anyone has. */
  public void listTrash(Consumer<Trashed> visitor) {
    visitTrash(false, visitor);
  }

  /** Deletes for good all that {@link #listTrash} would visit. */
  public void emptyTrash(Consumer<Trashed> visitor) {
    visitTrash(true, visitor);
  }

  /** The chunkservers, their space, and the repairs that are waiting. */
  public ClusterReport report() {
    return masters.call(MasterProtocol.REPORT, Nothing.getDefaultInstance());
  }

  /** Starts or cancels the copying of a node's chunks to others. {@link #report} tells the end. */
  public void drain(String node, boolean cancel) {
    masters.call(
        MasterProtocol.DRAIN, DrainRequest.newBuilder().setNode(node).setCancel(cancel).build());
  }

  /** Starts to move chunks from fuller nodes to emptier ones. {@link #report} tells the end. */
  public void rebalance() {
    masters.call(MasterProtocol.REBALANCE, Nothing.getDefaultInstance());
  }

  /**
   * Like {@link Gfs#locate}, but each node first reads its whole replica, and is doubtful unless
   * that is intact.
   *
   * @param verdicts remembers chunks that several files share; pass one concurrent map to all calls
   */
  public List<FileExtent> verify(String path, Map<Long, List<NodeInfo>> verdicts) {
    List<FileExtent> extents = new ArrayList<>();
    for (LocatedExtent extent : new ExtentMap(masters, GfsPaths.normalize(path)).all()) {
      LocatedChunk chunk = extent.getChunk();
      List<NodeInfo> intact = verdicts.computeIfAbsent(chunk.getId(), id -> intactNodes(chunk));
      LocatedChunk.Builder checked = chunk.toBuilder().clearNodes();
      for (NodeInfo node : chunk.getNodesList()) {
        if (intact.contains(node)) {
          checked.addNodes(node);
        } else {
          checked.addDoubtful(node);
        }
      }
      extents.add(FileExtent.of(extent.toBuilder().setChunk(checked).build()));
    }
    return extents;
  }

  private List<NodeInfo> intactNodes(LocatedChunk chunk) {
    GrantRequest request = GrantRequest.newBuilder().setGrant(chunk.getGrant()).build();
    List<CompletableFuture<Optional<NodeInfo>>> answers = new ArrayList<>();
    for (NodeInfo node : chunk.getNodesList()) {
      answers.add(
          masters
              .transport()
              .endpoint(node.getAddress())
              .call(ChunkProtocol.VERIFY, request)
              .handle((reply, failure) -> failure == null && reply.getIntact())
              .thenApply(intact -> intact ? Optional.of(node) : Optional.empty()));
    }
    return Futures.await(Futures.all(answers)).stream().flatMap(Optional::stream).toList();
  }

  private void visitTrash(boolean purge, Consumer<Trashed> visitor) {
    TrashRequest.Builder request = TrashRequest.newBuilder().setPurge(purge);
    do {
      TrashReply page = masters.call(MasterProtocol.TRASH, request.build());
      for (TrashReply.Item item : page.getItemsList()) {
        FileStatus status =
            FileStatus.of(item.getPath(), item.getEntry(), item.getEntry().getLength());
        visitor.accept(new Trashed(status, Instant.ofEpochMilli(item.getDeletedMillis())));
      }
      request.setAfter(page.getNext());
    } while (!request.getAfter().isEmpty());
  }
}
