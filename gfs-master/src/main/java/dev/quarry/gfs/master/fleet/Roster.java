package dev.quarry.gfs.master.fleet;

import static com.google.common.base.Preconditions.checkState;

import dev.quarry.gfs.master.schema.Member;
import dev.quarry.gfs.proto.ClusterReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The chunkservers, and which of them are alive. */
public final class Roster {
  /** After this long without a heartbeat a server gets no new work, though it is not yet dead. */
  private static final long SILENCE_MILLIS = 5_000;

  /** How long a new leader takes servers that it has not heard from to be up. */
  private static final long GRACE_MILLIS = 3_000;

  private final LongSupplier clock;
  private final long deadAfterMillis;
  private final long startMillis;
  private final Map<String, Server> servers = new LinkedHashMap<>();
  private final List<@Nullable Server> slots = new ArrayList<>();
  private long nowMillis;
  private int members;

  Roster(LongSupplier clock, Duration deadAfter) {
    this.clock = clock;
    this.deadAfterMillis = deadAfter.toMillis();
    this.startMillis = clock.getAsLong();
    this.nowMillis = startMillis;
    slots.add(null);
  }

  /** Adds a server, or changes its address, its rack or whether it drains. */
  Server enrol(Member member) {
    Server server =
        servers.computeIfAbsent(
            member.getNode().getName(), name -> new Server(member.getNode(), nowMillis));
    server.node = member.getNode();
    server.draining = member.getDraining();
    members = (int) servers.values().stream().filter(other -> !other.draining).count();
    return server;
  }

  public Collection<Server> all() {
    return servers.values();
  }

  public @Nullable Server named(String name) {
    return servers.get(name);
  }

  /** The number of servers that are not draining, whether or not they are up. */
  public int members() {
    return members;
  }

  public boolean isUp(Server server) {
    return server.connected && nowMillis - server.heardMillis < SILENCE_MILLIS;
  }

  /** Whether the server is probably up, and about to report to this new leader. */
  public boolean isExpected(Server server) {
    return server.slot == 0 && nowMillis - startMillis < GRACE_MILLIS;
  }

  /** Whether a replica that nobody has reported can be taken to be missing. */
  boolean isSettled() {
    return servers.values().stream().allMatch(server -> server.everReported || server.dead);
  }

  ClusterReport.Server describe(Server server, boolean repairsPending) {
    ClusterReport.Server.State state =
        server.dead ? ClusterReport.Server.State.DEAD : ClusterReport.Server.State.SILENT;
    if (server.draining) {
      boolean empty = server.reported && server.space.getReplicas() == 0;
      boolean done = empty || (server.dead && !repairsPending);
      state = done ? ClusterReport.Server.State.DRAINED : ClusterReport.Server.State.DRAINING;
    } else if (isUp(server)) {
      state = server.reported ? ClusterReport.Server.State.UP : ClusterReport.Server.State.JOINING;
    }
    return ClusterReport.Server.newBuilder()
        .setNode(server.node)
        .setState(state)
        .setSpace(server.space)
        .build();
  }

  /** Reads the clock, and returns the servers that this makes dead. */
  List<Server> tick() {
    nowMillis = clock.getAsLong();
    List<Server> died = new ArrayList<>();
    for (Server server : servers.values()) {
      if (!server.dead && nowMillis - server.heardMillis >= deadAfterMillis) {
        server.dead = true;
        died.add(server);
      }
    }
    return died;
  }

  long nowMillis() {
    return nowMillis;
  }

  /** Starts a registration. The server's earlier slots stay valid until its report is complete. */
  void register(Server server, long registration) {
    checkState(slots.size() < Locations.MAX_SLOTS, "too many registrations in one term");
    server.slot = slots.size();
    slots.add(server);
    server.registration = registration;
    server.nextSequence = 0;
    server.reported = false;
    server.toDelete.clear();
  }

  /** Returns whether that voided the slot of an earlier registration. */
  boolean completeReport(Server server) {
    server.reported = true;
    server.everReported = true;
    boolean voided = false;
    for (int slot = 0; slot < server.slot; slot++) {
      if (server.equals(slots.get(slot))) {
        slots.set(slot, null);
        voided = true;
      }
    }
    return voided;
  }

  @Nullable Server inSlot(int slot) {
    return slots.get(slot);
  }
}
