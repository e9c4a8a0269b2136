package dev.quarry.gfs.master.fleet;

import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.tree.Chunks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings each chunk to the replicas that it should have, those with the fewest copies first.
 *
 * <p>Events only make chunks suspect. A suspect is looked up, and then waits in a queue for a copy,
 * has its spare replicas trimmed, or is found healthy. No replica is deleted before enough good
 * ones have been verified.
 */
final class RepairPlanner {
  private static final int COPIES_PER_SERVER = 2;
  private static final int MAX_TRIMS = 64;
  private static final int EXAMINED_PER_PLAN = 1000;
  private static final int MISSES_PER_PLAN = 100;
  private static final long RETRY_MILLIS = 1_000;
  private static final long BLOCKED_RETRY_MILLIS = 30_000;

  /** Queues for chunks with no good copy, one, two, and more; the last is for rebalancing. */
  private static final int QUEUES = 5;

  private static final int REBALANCING = QUEUES - 1;

  /** A chunk's replicas: those that count toward its replication, and those to read from. */
  private record Census(Chunk chunk, int wanted, List<Server> counted, List<Server> sources) {}

  private final Roster roster;
  private final Replicas replicas;
  private final Placement placement;
  private final Balance balance;
  private final Set<Long> suspects = new LinkedHashSet<>();
  private final List<Set<Long>> queues = new ArrayList<>();
  private final Set<Long> busy = new HashSet<>();
  private final Set<Long> retrySoon = new HashSet<>();
  private final Set<Long> blocked = new HashSet<>();
  private long retriedMillis;
  private long unblockedMillis;
  private int trims;

  RepairPlanner(Roster roster, Replicas replicas, Placement placement, Balance balance) {
    this.roster = roster;
    this.replicas = replicas;
    this.placement = placement;
    this.balance = balance;
    for (int i = 0; i < QUEUES; i++) {
      queues.add(new LinkedHashSet<>());
    }
  }

  void suspect(long chunk) {
    suspects.add(chunk);
  }

  /** Looks again at the chunks that had no source or no target. */
  void unblock() {
    suspects.addAll(blocked);
    blocked.clear();
    unblockedMillis = roster.nowMillis();
  }

  boolean hasSuspects() {
    return !suspects.isEmpty();
  }

  /** The chunks that wait for a copy or are getting one. */
  long backlog() {
    return queues.stream().mapToLong(Set::size).sum() + busy.size() + blocked.size();
  }

  boolean isQuiet() {
    return suspects.isEmpty() && backlog() == blocked.size();
  }

  void plan(LongFunction<@Nullable Chunk> records, long wallMillis, List<Order> orders) {
    if (roster.nowMillis() - unblockedMillis >= BLOCKED_RETRY_MILLIS) {
      unblock();
    }
    if (roster.nowMillis() - retriedMillis >= RETRY_MILLIS) {
      suspects.addAll(retrySoon);
      retrySoon.clear();
      retriedMillis = roster.nowMillis();
    }
    for (int i = 0; i < EXAMINED_PER_PLAN && !suspects.isEmpty(); i++) {
      long id = poll(suspects);
      examine(id, records.apply(id), wallMillis, orders);
    }
    // Until every suspect has been seen, one that is more urgent may be among them.
    int eligible = suspects.isEmpty() ? QUEUES : 2;
    int misses = 0;
    for (int rank = 0; rank < eligible; rank++) {
      Set<Long> queue = queues.get(rank);
      for (int left = queue.size(); left > 0 && misses < MISSES_PER_PLAN; left--) {
        long id = poll(queue);
        if (!dispatch(id, records.apply(id), rank, orders)) {
          queue.add(id);
          misses++;
        }
      }
    }
  }

  void finished(Order.Copy copy, boolean succeeded) {
    account(copy, -1);
    busy.remove(copy.chunk());
    (succeeded ? suspects : retrySoon).add(copy.chunk());
  }

  /** Deletes the spares, if the keepers were intact and are still enough. */
  void finished(Order.Trim trim, boolean intact, @Nullable Chunk chunk) {
    trims--;
    busy.remove(trim.chunk());
    boolean safe =
        intact
            && chunk != null
            && trim.keepers().size() >= placement.wanted(Chunks.replication(chunk))
            && replicas.good.holders(trim.chunk()).containsAll(trim.keepers());
    if (safe) {
      trim.spares().forEach(server -> replicas.condemn(trim.chunk(), server));
    }
    retrySoon.add(trim.chunk());
  }

  private void examine(long id, @Nullable Chunk chunk, long wallMillis, List<Order> orders) {
    queues.forEach(queue -> queue.remove(id));
    blocked.remove(id);
    if (chunk == null || !chunk.getSealed() || Chunks.isUnwanted(chunk) || busy.contains(id)) {
      return;
    }
    Census census = census(id, chunk);
    if (Fleet.isFresh(chunk, wallMillis) && census.counted().size() < chunk.getPlacedCount()) {
      retrySoon.add(id);
    } else if (needsCopy(census)) {
      queues.get(Math.min(census.counted().size(), REBALANCING - 1)).add(id);
    } else if (!trim(id, census, orders) && balance.fullest(census.counted()) != null) {
      queues.get(REBALANCING).add(id);
    }
  }

  private Census census(long id, Chunk chunk) {
    List<Server> counted = new ArrayList<>();
    List<Server> sources = new ArrayList<>();
    for (Server server : replicas.good.holders(id)) {
      if (!server.dead && !server.draining) {
        counted.add(server);
      }
      if (roster.isUp(server)) {
        sources.add(server);
      }
    }
    sources.sort(Comparator.comparingInt(server -> server.copiesOut));
    replicas.bad.holders(id).stream().filter(roster::isUp).forEach(sources::add);
    return new Census(chunk, placement.wanted(Chunks.replication(chunk)), counted, sources);
  }

  private boolean needsCopy(Census census) {
    return census.counted().size() < census.wanted()
        || (census.wanted() > 1
            && placement.lacksRack(census.counted(), census.chunk().getLength()));
  }

  /** Returns whether the chunk has replicas to spare. */
  private boolean trim(long id, Census census, List<Order> orders) {
    List<Server> keepers = new ArrayList<>(census.counted());
    keepers.removeIf(server -> !roster.isUp(server));
    while (keepers.size() > Math.max(1, census.wanted())) {
      keepers.remove(Placement.spare(keepers));
    }
    List<Server> spares = new ArrayList<>(census.sources());
    spares.removeAll(keepers);
    if (spares.isEmpty()) {
      return false;
    } else if (keepers.isEmpty() || keepers.size() < census.wanted() || trims >= MAX_TRIMS) {
      retrySoon.add(id);
    } else {
      trims++;
      busy.add(id);
      orders.add(new Order.Trim(id, keepers, spares));
    }
    return true;
  }

  /** Returns false if the chunk must wait for a server to finish other copies. */
  private boolean dispatch(long id, @Nullable Chunk chunk, int rank, List<Order> orders) {
    if (chunk == null) {
      return true;
    }
    Census census = census(id, chunk);
    Server relieved = rank == REBALANCING ? balance.fullest(census.counted()) : null;
    if (relieved == null && !needsCopy(census)) {
      return true;
    }
    List<Server> holders = census.counted();
    long length = chunk.getLength();
    Predicate<Server> suitable =
        server -> relieved == null || balance.improves(relieved, server, length);
    if (!census.sources().isEmpty() && census.sources().get(0).copiesOut >= COPIES_PER_SERVER) {
      return false;
    }
    Server target =
        placement.another(holders, length, suitable.and(s -> s.copiesIn < COPIES_PER_SERVER));
    if (target != null && !census.sources().isEmpty()) {
      Order.Copy copy = new Order.Copy(id, length, census.sources(), target, relieved);
      account(copy, 1);
      busy.add(id);
      orders.add(copy);
    } else if (!census.sources().isEmpty()
        && placement.another(holders, length, suitable) != null) {
      return false;
    } else if (relieved == null) {
      blocked.add(id);
    }
    return true;
  }

  private static void account(Order.Copy copy, int sign) {
    copy.sources().get(0).copiesOut += sign;
    copy.target().copiesIn += sign;
    Server relieved = copy.relieved();
    if (relieved != null) {
      copy.target().movingBytes += sign * copy.length();
      relieved.movingBytes -= sign * copy.length();
    }
  }

  private static long poll(Set<Long> queue) {
    Iterator<Long> first = queue.iterator();
    long id = first.next();
    first.remove();
    return id;
  }
}
