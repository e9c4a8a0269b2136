package dev.quarry.mr.schedule;

import com.google.common.net.HostAndPort;
import dev.quarry.mr.proto.WorkerInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The known workers, and the room on their hosts. */
final class Workers {
  private final Map<String, Worker> byName = new LinkedHashMap<>();
  private final Map<String, Host> hosts = new HashMap<>();
  private final Set<Host> hostsWithRoom = new LinkedHashSet<>();

  @Nullable Worker named(String name) {
    return byName.get(name);
  }

  Collection<Worker> all() {
    return byName.values();
  }

  Worker add(WorkerInfo info) {
    String hostName = HostAndPort.fromString(info.getNode().getAddress()).getHost();
    Host host = hosts.computeIfAbsent(hostName, name -> new Host());
    host.slots = info.getHostSlots();
    host.memory = info.getHostMemory();
    Worker worker = new Worker(info, host);
    host.workers.add(worker);
    byName.put(info.getNode().getName(), worker);
    refresh(host);
    return worker;
  }

  /** Forgets a worker whose attempts have all been released. */
  void remove(Worker worker) {
    byName.remove(worker.node().getName());
    worker.host.workers.remove(worker);
    refresh(worker.host);
  }

  void occupy(Attempt attempt) {
    attempt.worker.attempts.put(attempt.id.getNumber(), attempt);
    attempt.worker.idleJvms.remove(attempt.job.jvm);
    charge(attempt, 1);
  }

  void release(Attempt attempt) {
    attempt.worker.attempts.remove(attempt.id.getNumber());
    charge(attempt, -1);
  }

  /** The workers that could start a task with this much memory now. */
  List<Worker> withRoomFor(long memory) {
    List<Worker> found = new ArrayList<>();
    for (Host host : hostsWithRoom) {
      if (host.fits(memory)) {
        int share = host.slotsPerWorker();
        for (Worker worker : host.workers) {
          if (worker.reachable && worker.attempts.size() < share) {
            found.add(worker);
          }
        }
      }
    }
    return found;
  }

  int totalSlots() {
    return liveHosts().mapToInt(host -> host.slots).sum();
  }

  /** The most memory that any task could get, if any worker is known. */
  OptionalLong mostMemory() {
    return liveHosts().mapToLong(host -> host.memory).max();
  }

  private Stream<Host> liveHosts() {
    return hosts.values().stream().filter(host -> !host.workers.isEmpty());
  }

  private void charge(Attempt attempt, int tasks) {
    Host host = attempt.worker.host;
    host.running += tasks;
    host.memoryInUse += tasks * attempt.job.jvm.getMemory();
    refresh(host);
  }

  private void refresh(Host host) {
    if (host.running < host.slots && !host.workers.isEmpty()) {
      hostsWithRoom.add(host);
    } else {
      hostsWithRoom.remove(host);
    }
  }
}
