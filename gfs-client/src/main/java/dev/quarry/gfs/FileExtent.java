package dev.quarry.gfs;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.LocatedExtent;
import java.util.List;

/**
 * A stretch of a file, and where it is stored.
 *
 * @param chunk the chunk that holds it, or 0 if the masters do
 * @param nodes the nodes that are up and have a good replica
 * @param doubtfulNodes those that had one, but are down or have a damaged one
 * @param wantedReplicas how many replicas the chunk should have
 */
public record FileExtent(
    long offset,
    long length,
    long chunk,
    List<NodeInfo> nodes,
    List<NodeInfo> doubtfulNodes,
    int wantedReplicas) {

  static FileExtent of(LocatedExtent extent) {
    LocatedChunk chunk = extent.getChunk();
    return new FileExtent(
        extent.getFileOffset(),
        extent.getExtent().getLength(),
        chunk.getId(),
        chunk.getNodesList(),
        chunk.getDoubtfulList(),
        chunk.getWanted());
  }
}
