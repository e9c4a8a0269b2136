package dev.quarry.gfs.master.fleet;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which moves even out the servers, while an operator has asked for that. */
final class Balance {
  private static final double TOLERANCE = 1.05;

  private final Roster roster;
  private boolean active;
  private double meanFill;

  Balance(Roster roster) {
    this.roster = roster;
  }

  void start() {
    double used = 0;
    double capacity = 1;
    for (Server server : roster.all()) {
      if (roster.isUp(server) && !server.draining) {
        used += server.space.getUsedBytes();
        capacity += server.capacity();
      }
    }
    meanFill = used / capacity;
    active = true;
  }

  void stop() {
    active = false;
  }

  boolean isActive() {
    return active;
  }

  boolean isTooFull(Server server) {
    return active && roster.isUp(server) && server.fill(0) > meanFill * TOLERANCE;
  }

  /** The holder that most needs to lose a replica, or null if none does. */
  @Nullable Server fullest(List<Server> holders) {
    return holders.stream()
        .filter(this::isTooFull)
        .max(Comparator.comparingDouble(server -> server.fill(0)))
        .orElse(null);
  }

  boolean improves(Server from, Server to, long bytes) {
    return to.fill(0) < meanFill && to.fill(bytes) <= from.fill(-bytes);
  }
}
