package dev.quarry.mr.schedule;

import java.util.ArrayList;
import java.util.List;

/** A machine, whose cores and memory all its workers share. */
final class Host {
  final List<Worker> workers = new ArrayList<>();
  int slots;
  long memory;
  int running;
  long memoryInUse;

  /** Each worker takes only its share, which bounds the number of warm JVMs on the host. */
  int slotsPerWorker() {
    long reachable = workers.stream().filter(worker -> worker.reachable).count();
    return (int) ((slots + reachable - 1) / Math.max(1, reachable));
  }

  boolean fits(long taskMemory) {
    return running < slots && memoryInUse + taskMemory <= memory;
  }
}
