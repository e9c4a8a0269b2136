package dev.quarry.mr.schedule;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.proto.JvmKind;
import dev.quarry.mr.proto.WorkerInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One incarnation of a worker, as far as its reports tell. */
final class Worker {
  final WorkerInfo info;
  final Host host;
  final Map<Long, Attempt> attempts = new LinkedHashMap<>();
  final List<JvmKind> idleJvms = new ArrayList<>();

  /** False until it reports, and again after a call to it fails. */
  boolean reachable;

  int silentTicks;
  long lastResultMillis;

  Worker(WorkerInfo info, Host host) {
    this.info = info;
    this.host = host;
  }

  NodeInfo node() {
    return info.getNode();
  }

  boolean runsControlTask() {
    return attempts.values().stream().anyMatch(attempt -> attempt.task.isControl());
  }
}
