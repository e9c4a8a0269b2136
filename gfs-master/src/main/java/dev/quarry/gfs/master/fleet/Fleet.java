package dev.quarry.gfs.master.fleet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Member;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.proto.ClusterReport;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.ReplicaReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The chunkservers as a whole. Heartbeats and events go in, and orders come out. */
public final class Fleet {
  /** How long after a seal its replicas' reports may still be on their way. */
  private static final long FRESH_MILLIS = 2_000;

  private static final int SEARCHED_PER_PLAN = 50_000;
  private static final int DELETES_PER_ORDER = 1000;

  /**
   * Where a chunk can be read.
   *
   * @param good servers that are up and have a good replica
   * @param doubtful servers that had one, but are down or have a stale or damaged one
   */
  public record Whereabouts(List<Server> good, List<Server> doubtful) {}

  private final Roster roster;
  private final Replicas replicas;
  private final Placement placement;
  private final Balance balance;
  private final RepairPlanner planner;
  private int nextShard;
  private int shardsToSearch;

  public Fleet(LongSupplier clockMillis, RandomGenerator random, Duration deadAfter) {
    roster = new Roster(clockMillis, deadAfter);
    replicas = new Replicas(roster);
    placement = new Placement(roster, random);
    balance = new Balance(roster);
    planner = new RepairPlanner(roster, replicas, placement, balance);
  }

  public Roster roster() {
    return roster;
  }

  public Server enrol(Member member) {
    if (member.getDraining()) {
      searchAgain();
    }
    planner.unblock();
    return roster.enrol(member);
  }

  /**
   * Takes a heartbeat, and returns false if the server must register anew.
   *
   * @param chunks the committed record of each reported chunk, or null if that is deleted
   * @param lastChunk the highest id ever given out. A higher one is not ours to delete.
   */
  public boolean heartbeat(Heartbeat beat, List<@Nullable Chunk> chunks, long lastChunk) {
    Server server = requireNonNull(roster.named(beat.getNode().getName()));
    if (server.slot == 0 || server.registration != beat.getRegistration()) {
      if (beat.getSequence() != 0) {
        return false;
      }
      roster.register(server, beat.getRegistration());
      replicas.dropEarlyReports(server);
    }
    if (beat.getSequence() != server.nextSequence) {
      return beat.getSequence() < server.nextSequence; // a retry, or a gap
    }
    if (server.dead || !roster.isUp(server)) {
      planner.unblock();
    }
    if (server.dead) {
      server.dead = false;
      server.heardMillis = roster.nowMillis();
      return false; // Its replicas may now be spare, and a full report finds out.
    }
    server.nextSequence++;
    server.heardMillis = roster.nowMillis();
    server.connected = true;
    server.space = beat.getSpace();
    for (int i = 0; i < chunks.size(); i++) {
      take(server, beat.getReplicas(i), chunks.get(i), lastChunk);
    }
    if (!server.reported && !beat.getMore()) {
      planner.unblock();
      if (roster.completeReport(server)) {
        searchAgain();
      }
    }
    return true;
  }

  /** The server's connection closed, which shows a crash sooner than its silence would. */
  public void disconnected(Server server) {
    server.connected = false;
  }

  public List<Server> choosePipeline(int replication, long capacity, String near) {
    return placement.pipeline(replication, capacity, near);
  }

  /** A server that can take one more replica, or null. */
  public @Nullable Server chooseAnother(List<Server> holders, long bytes) {
    return placement.another(holders, bytes, server -> true);
  }

  public int wantedReplicas(Chunk chunk) {
    return placement.wanted(Chunks.replication(chunk));
  }

  public int minimumReplicas(Chunk chunk) {
    return placement.minimum(Chunks.replication(chunk));
  }

  /** The servers with these names. */
  public List<Server> servers(List<String> names) {
    return names.stream().map(name -> requireNonNull(roster.named(name), name)).toList();
  }

  public Whereabouts whereabouts(long id, Chunk chunk, long wallMillis) {
    List<Server> placed = servers(chunk.getPlacedList());
    if (!chunk.getSealed()) {
      return new Whereabouts(placed, List.of());
    }
    List<Server> good = new ArrayList<>();
    List<Server> doubtful = replicas.bad.holders(id);
    for (Server server : replicas.good.holders(id)) {
      (roster.isUp(server) ? good : doubtful).add(server);
    }
    for (Server server : placed) {
      if (!good.contains(server) && !doubtful.contains(server)) {
        boolean unreported = isFresh(chunk, wallMillis) || !server.reported;
        if (unreported && (roster.isUp(server) || roster.isExpected(server))) {
          good.add(server);
        } else if (good.isEmpty()
            || (!roster.isUp(server) && good.size() < wantedReplicas(chunk))) {
          doubtful.add(server);
        }
      }
    }
    return new Whereabouts(good, doubtful);
  }

  /** Whether an open chunk's pipeline has broken, or must be left. */
  public boolean mustSeal(long id, Chunk open) {
    return replicas.hasEarlyReport(id)
        || servers(open.getPlacedList()).stream()
            .anyMatch(s -> s.draining || !(roster.isUp(s) || roster.isExpected(s)));
  }

  public void sealed(long id, Chunk chunk) {
    replicas.judgeEarlyReports(id, chunk);
    planner.suspect(id);
  }

  /** Has a chunk's replicas compared with what it should have. */
  public void suspect(long id) {
    planner.suspect(id);
  }

  /** Like {@link #suspect}, but quick for a chunk that is plainly healthy. */
  public void audit(long id, Chunk chunk) {
    List<Server> holders = replicas.good.holders(id);
    boolean healthy =
        holders.size() == wantedReplicas(chunk)
            && holders.stream().noneMatch(server -> server.dead || server.draining)
            && (holders.size() == 1 || !placement.lacksRack(holders, chunk.getLength()));
    if (!healthy) {
      planner.suspect(id);
    }
  }

  /** Queues the deletion of all replicas of a chunk whose record is gone. */
  public void deleted(long id, Chunk chunk) {
    Set<Server> holders = new HashSet<>(servers(chunk.getPlacedList()));
    holders.addAll(replicas.good.holders(id));
    holders.addAll(replicas.bad.holders(id));
    holders.forEach(server -> replicas.condemn(id, server));
  }

  public void rebalance() {
    balance.start();
    searchAgain();
  }

  /** Lets time pass, and decides what to do next. */
  public List<Order> plan(LongFunction<@Nullable Chunk> records, long wallMillis) {
    if (!roster.tick().isEmpty()) {
      searchAgain();
    }
    List<Order> orders = new ArrayList<>();
    if (roster.isSettled()) {
      searchSome();
      planner.plan(records, wallMillis, orders);
      if (shardsToSearch == 0 && planner.isQuiet()) {
        balance.stop();
      }
    }
    for (Server server : roster.all()) {
      if (!server.toDelete.isEmpty() && roster.isUp(server)) {
        for (List<Long> chunks : Lists.partition(server.toDelete, DELETES_PER_ORDER)) {
          orders.add(new Order.Delete(server, server.registration, List.copyOf(chunks)));
        }
        server.toDelete.clear();
      }
    }
    return orders;
  }

  /** Whether {@link #plan} has work that it could do at once. */
  public boolean hasMoreToPlan() {
    return roster.isSettled() && (shardsToSearch > 0 || planner.hasSuspects());
  }

  /** Whether every live server has reported, so that a missing replica is really missing. */
  public boolean isSettled() {
    return roster.isSettled();
  }

  public void finished(Order order, boolean succeeded, LongFunction<@Nullable Chunk> records) {
    if (order instanceof Order.Copy copy) {
      if (succeeded && records.apply(copy.chunk()) != null) {
        // Ahead of the target's report, or the chunk would be copied again meanwhile.
        replicas.good.set(copy.chunk(), copy.target(), true);
        replicas.bad.set(copy.chunk(), copy.target(), false);
      }
      planner.finished(copy, succeeded);
    } else if (order instanceof Order.Trim trim) {
      planner.finished(trim, succeeded, records.apply(trim.chunk()));
    } else if (order instanceof Order.Delete delete && !succeeded) {
      // Sent again later, it could hit a new copy. A new report finds what is left instead.
      delete.server().nextSequence = -1;
    }
  }

  public ClusterReport report() {
    boolean pending = planner.backlog() > 0 || hasMoreToPlan();
    ClusterReport.Builder report = ClusterReport.newBuilder();
    roster.all().forEach(server -> report.addServers(roster.describe(server, pending)));
    return report.setRepairBacklog(planner.backlog()).setRebalancing(balance.isActive()).build();
  }

  static boolean isFresh(Chunk chunk, long wallMillis) {
    return Math.abs(wallMillis - chunk.getSealedMillis()) < FRESH_MILLIS;
  }

  private void take(Server server, ReplicaReport report, @Nullable Chunk chunk, long lastChunk) {
    if (chunk != null) {
      if (replicas.take(server, report, chunk)) {
        planner.suspect(report.getChunk());
      }
    } else if (report.getState() != ReplicaReport.State.GONE && report.getChunk() <= lastChunk) {
      replicas.condemn(report.getChunk(), server);
    }
  }

  private void searchAgain() {
    shardsToSearch = Locations.SHARDS;
  }

  /** Suspects the chunks on servers that are dead, draining, too full or were wiped. */
  private void searchSome() {
    IntPredicate troubled =
        slot -> {
          Server server = roster.inSlot(slot);
          return server == null || server.dead || server.draining || balance.isTooFull(server);
        };
    for (int searched = 0; shardsToSearch > 0 && searched < SEARCHED_PER_PLAN; shardsToSearch--) {
      searched += replicas.good.search(nextShard, troubled, planner::suspect);
      replicas.bad.search(nextShard, troubled, planner::suspect);
      nextShard = (nextShard + 1) % Locations.SHARDS;
    }
  }
}
