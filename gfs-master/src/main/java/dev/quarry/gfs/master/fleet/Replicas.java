package dev.quarry.gfs.master.fleet;

import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.proto.ReplicaReport;
import java.util.HashMap;
import java.util.Map;

/** The replicas that servers have reported, sorted into good ones and the stale or damaged. */
final class Replicas {
  final Locations good;
  final Locations bad;

  /** Reports of sealed replicas whose chunks have no fixed length to judge them by yet. */
  private final Map<Long, Map<Server, ReplicaReport>> early = new HashMap<>();

  Replicas(Roster roster) {
    this.good = new Locations(roster);
    this.bad = new Locations(roster);
  }

  /** Returns whether the report may call for a repair or a trim. */
  boolean take(Server server, ReplicaReport report, Chunk chunk) {
    long id = report.getChunk();
    if (!chunk.getSealed()) {
      early.computeIfAbsent(id, key -> new HashMap<>()).put(server, report);
      return false;
    }
    boolean isGood =
        report.getState() == ReplicaReport.State.GOOD && report.getLength() >= chunk.getLength();
    int copies = good.set(id, server, isGood);
    int bads = bad.set(id, server, !isGood && report.getState() != ReplicaReport.State.GONE);
    return !isGood || bads > 0 || copies > Chunks.replication(chunk) || server.draining;
  }

  boolean hasEarlyReport(long chunk) {
    return early.containsKey(chunk);
  }

  void judgeEarlyReports(long id, Chunk sealed) {
    Map<Server, ReplicaReport> reports = early.remove(id);
    if (reports != null) {
      reports.forEach((server, report) -> take(server, report, sealed));
    }
  }

  /** A new registration will report these again, if they still exist. */
  void dropEarlyReports(Server server) {
    early.values().forEach(reports -> reports.remove(server));
  }

  /** Forgets a replica, and queues its deletion. */
  void condemn(long chunk, Server server) {
    good.set(chunk, server, false);
    bad.set(chunk, server, false);
    server.toDelete.add(chunk);
  }
}
