package dev.quarry.gfs.master.fleet;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.proto.Space;
import java.util.ArrayList;
import java.util.List;

/** One chunkserver, for as long as this master leads. */
public final class Server {
  final String name;
  NodeInfo node;
  boolean draining;
  Space space = Space.getDefaultInstance();

  /** Stands for this registration in {@link Locations}. It is 0 before the first. */
  int slot;

  long registration;
  long nextSequence;
  long heardMillis;
  boolean connected;
  boolean dead;

  /** Whether the report of the present registration is complete. */
  boolean reported;

  /** Whether any report to this leader was complete. */
  boolean everReported;

  int copiesIn;
  int copiesOut;

  /** The bytes that rebalancing is about to add to it or, if negative, take from it. */
  long movingBytes;

  final List<Long> toDelete = new ArrayList<>();

  Server(NodeInfo node, long nowMillis) {
    this.name = node.getName();
    this.node = node;
    this.heardMillis = nowMillis;
  }

  public NodeInfo node() {
    return node;
  }

  /** The share of its space that its replicas take, with so many more bytes. */
  double fill(long moreBytes) {
    return (double) (space.getUsedBytes() + movingBytes + moreBytes) / Math.max(1, capacity());
  }

  long capacity() {
    return space.getUsedBytes() + space.getFreeBytes();
  }

  String rack() {
    return node.getRack();
  }
}
