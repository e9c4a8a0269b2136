package dev.quarry.gfs.master.fleet;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chooses servers for replicas: on at least two racks, and in proportion to their free space. */
record Placement(Roster roster, RandomGenerator random) {
  /** The fewest replicas on which bytes may be acknowledged. */
  int minimum(int replication) {
    return Math.max(1, Math.min(2, wanted(replication)));
  }

  /** A cluster with fewer servers than a file asks for keeps a replica on each. */
  int wanted(int replication) {
    return Math.min(replication, roster.members());
  }

  /** A new chunk's pipeline. It starts at the server with the given address, if it can. */
  List<Server> pipeline(int replication, long bytes, String near) {
    List<Server> chosen = new ArrayList<>();
    Server next =
        near.isEmpty() ? null : another(chosen, bytes, s -> s.node.getAddress().equals(near));
    while (chosen.size() < wanted(replication)) {
      next = next != null ? next : another(chosen, bytes, server -> true);
      if (next == null) {
        break;
      }
      chosen.add(next);
      next = null;
    }
    boolean soonMore =
        chosen.size() < wanted(replication) && roster.all().stream().anyMatch(roster::isExpected);
    if (soonMore || chosen.size() < minimum(replication)) {
      throw shortage(minimum(replication), soonMore);
    }
    return chosen;
  }

  /**
   * A server for one more replica, or null. If the holders share a rack and another rack has room,
   * it is there or nowhere.
   */
  @Nullable Server another(List<Server> holders, long bytes, Predicate<Server> acceptable) {
    Predicate<Server> candidate = server -> takes(server, bytes) && !holders.contains(server);
    if (lacksRack(holders, bytes)) {
      candidate = candidate.and(server -> !server.rack().equals(holders.get(0).rack()));
    }
    Server chosen = null;
    double total = 0;
    for (Server server : roster.all()) {
      if (acceptable.test(server) && candidate.test(server)) {
        total += server.space.getFreeBytes();
        chosen = random.nextDouble(total) < server.space.getFreeBytes() ? server : chosen;
      }
    }
    return chosen;
  }

  /** Whether the holders are all on one rack, although another could take a replica. */
  boolean lacksRack(List<Server> holders, long bytes) {
    return racks(holders) == 1
        && roster.all().stream()
            .anyMatch(other -> !other.rack().equals(holders.get(0).rack()) && takes(other, bytes));
  }

  /** The replica that is least missed: the one on the fullest server, if two racks remain. */
  static Server spare(List<Server> holders) {
    long racksToKeep = Math.min(2, Math.min(racks(holders), holders.size() - 1));
    return holders.stream()
        .filter(
            victim ->
                racks(holders.stream().filter(s -> !s.equals(victim)).toList()) >= racksToKeep)
        .max(Comparator.comparingDouble(server -> server.fill(0)))
        .orElseThrow();
  }

  private static long racks(List<Server> servers) {
    return servers.stream().map(Server::rack).distinct().count();
  }

  private boolean takes(Server server, long bytes) {
    return roster.isUp(server) && !server.draining && server.space.getFreeBytes() > bytes;
  }

  private QuarryException shortage(int needed, boolean soonMore) {
    long up = roster.all().stream().filter(s -> roster.isUp(s) && !s.draining).count();
    if (up >= needed && !soonMore) {
      return new QuarryException(
          ErrorCode.NO_SPACE,
          "the cluster's disks are full; delete files and empty the trash, or add disks");
    }
    return new QuarryException(
        ErrorCode.UNAVAILABLE,
        up + " of " + roster.members() + " chunkservers are up, and a write needs " + needed);
  }
}
