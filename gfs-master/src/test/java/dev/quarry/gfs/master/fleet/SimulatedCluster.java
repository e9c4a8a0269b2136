package dev.quarry.gfs.master.fleet;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Member;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.ReplicaReport;
import dev.quarry.gfs.proto.Space;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The real {@link Fleet}, with chunkservers that are only sets of numbers, on a made-up clock. */
final class SimulatedCluster {
  static final long CHUNK_BYTES = 64L << 20;
  static final Duration DEAD_AFTER = Duration.ofSeconds(10);

  /** A chunkserver. Its replicas map chunks to lengths. */
  static final class Node {
    final NodeInfo info;
    final long capacity;
    final Map<Long, Long> replicas = new HashMap<>();
    final Set<Long> changed = new LinkedHashSet<>();
    boolean up = true;
    long registration;
    long sequence;

    Node(NodeInfo info, long capacity) {
      this.info = info;
      this.capacity = capacity;
    }

    void put(long chunk, long length) {
      replicas.put(chunk, length);
      changed.add(chunk);
    }
  }

  final Map<String, Node> nodes = new LinkedHashMap<>();
  final Map<Long, Chunk> chunks = new HashMap<>();
  final List<Order.Copy> copies = new ArrayList<>();
  Fleet fleet;
  private final Random random = new Random(1);
  private final List<Order> running = new ArrayList<>();
  private long millis = 1_000_000;

  SimulatedCluster() {
    fleet = new Fleet(() -> millis, random, DEAD_AFTER);
  }

  Node add(String name, String rack, long capacityInChunks) {
    Node node =
        new Node(
            NodeInfo.newBuilder().setName(name).setRack(rack).build(),
            capacityInChunks * CHUNK_BYTES);
    nodes.put(name, node);
    fleet.enrol(Member.newBuilder().setNode(node.info).build());
    beat(node);
    return node;
  }

  void failOver() {
    running.clear();
    fleet = new Fleet(() -> millis, random, DEAD_AFTER);
    nodes.values().forEach(node -> fleet.enrol(Member.newBuilder().setNode(node.info).build()));
  }

  long write() {
    long id = chunks.size() + 1L;
    Chunk.Builder chunk =
        Chunk.newBuilder()
            .setSealed(true)
            .setLength(CHUNK_BYTES)
            .addUses(Chunk.Use.newBuilder().setReplication(3).setBytes(CHUNK_BYTES));
    for (Server server : fleet.choosePipeline(3, CHUNK_BYTES, "")) {
      chunk.addPlaced(server.name);
      nodes.get(server.name).put(id, CHUNK_BYTES);
    }
    chunks.put(id, chunk.build());
    return id;
  }

  /** The nodes that are up and have all of each chunk. */
  Map<Long, List<Node>> holders() {
    Map<Long, List<Node>> holders = new HashMap<>();
    chunks.keySet().forEach(id -> holders.put(id, new ArrayList<>()));
    for (Node node : nodes.values()) {
      node.replicas.forEach(
          (id, length) -> {
            if (node.up && length == CHUNK_BYTES) {
              holders.get(id).add(node);
            }
          });
    }
    return holders;
  }

  /** Each second, the orders of the last one finish, servers report, and the master plans. */
  void run(int seconds) {
    for (int second = 0; second < seconds; second++) {
      millis += 1000;
      running.forEach(order -> fleet.finished(order, carryOut(order), chunks::get));
      running.clear();
      nodes.values().stream().filter(node -> node.up).forEach(this::beat);
      do {
        running.addAll(fleet.plan(chunks::get, millis));
      } while (fleet.hasMoreToPlan());
    }
  }

  private boolean carryOut(Order order) {
    if (order instanceof Order.Copy copy) {
      copies.add(copy);
      boolean possible =
          nodeOf(copy.target()).up
              && copy.sources().stream().anyMatch(source -> has(source, copy.chunk()));
      if (possible) {
        nodeOf(copy.target()).put(copy.chunk(), copy.length());
      }
      return possible;
    } else if (order instanceof Order.Trim trim) {
      return trim.keepers().stream().allMatch(keeper -> has(keeper, trim.chunk()));
    }
    Order.Delete delete = (Order.Delete) order;
    Node node = nodeOf(delete.server());
    if (node.up && node.registration == delete.registration()) {
      node.replicas.keySet().removeAll(Set.copyOf(delete.chunks()));
      node.changed.addAll(delete.chunks());
    }
    return node.up;
  }

  private boolean has(Server server, long chunk) {
    return nodeOf(server).up && nodeOf(server).replicas.getOrDefault(chunk, 0L) == CHUNK_BYTES;
  }

  private Node nodeOf(Server server) {
    return nodes.get(server.name);
  }

  private void beat(Node node) {
    if (node.sequence == 0) {
      node.registration++;
      node.changed.addAll(node.replicas.keySet());
    }
    long used = node.replicas.size() * CHUNK_BYTES;
    Heartbeat.Builder beat =
        Heartbeat.newBuilder()
            .setNode(node.info)
            .setRegistration(node.registration)
            .setSequence(node.sequence++)
            .setSpace(
                Space.newBuilder()
                    .setUsedBytes(used)
                    .setFreeBytes(node.capacity - used)
                    .setReplicas(node.replicas.size()));
    List<Chunk> records = new ArrayList<>();
    for (long id : node.changed) {
      boolean present = node.replicas.containsKey(id);
      beat.addReplicasBuilder()
          .setChunk(id)
          .setLength(node.replicas.getOrDefault(id, 0L))
          .setState(present ? ReplicaReport.State.GOOD : ReplicaReport.State.GONE);
      records.add(chunks.get(id));
    }
    node.changed.clear();
    if (!fleet.heartbeat(beat.build(), records, chunks.size())) {
      node.sequence = 0;
      beat(node);
    }
  }
}
