package dev.quarry.mr.schedule;

import dev.quarry.common.proto.NodeInfo;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tasks that wait for a worker, indexed by the nodes and racks that hold their input. */
final class TaskQueue {
  /** Retries come first, so that a task that can never work ends its job early. */
  private static final Comparator<Task> ORDER =
      Comparator.<Task>comparingInt(task -> -task.failures).thenComparingInt(task -> task.index);

  /**
   * The task that a worker would get.
   *
   * @param backlog how many waiting tasks have their input on that worker
   */
  record Offer(Worker worker, Task task, Locality locality, int backlog) {}

  private final NavigableSet<Task> all = new TreeSet<>(ORDER);
  private final Map<String, NavigableSet<Task>> byNode = new HashMap<>();
  private final Map<String, NavigableSet<Task>> byRack = new HashMap<>();

  /** The task's failures must not change while it waits. */
  void add(Task task) {
    all.add(task);
    for (NodeInfo node : task.split.getNodesList()) {
      group(byNode, node.getName()).add(task);
      group(byRack, node.getRack()).add(task);
    }
  }

  void remove(Task task) {
    all.remove(task);
    for (NodeInfo node : task.split.getNodesList()) {
      group(byNode, node.getName()).remove(task);
      group(byRack, node.getRack()).remove(task);
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  @Nullable Offer offerTo(Worker worker) {
    NavigableSet<Task> local = group(byNode, worker.node().getName());
    for (Locality locality : Locality.values()) {
      NavigableSet<Task> tasks =
          switch (locality) {
            case NODE -> local;
            case RACK -> group(byRack, worker.node().getRack());
            case REMOTE -> all;
          };
      for (Task task : tasks) {
        if (task.avoid != worker) {
          return new Offer(worker, task, locality, local.size());
        }
      }
    }
    return null;
  }

  private static NavigableSet<Task> group(Map<String, NavigableSet<Task>> groups, String name) {
    return groups.computeIfAbsent(name, absent -> new TreeSet<>(ORDER));
  }
}
