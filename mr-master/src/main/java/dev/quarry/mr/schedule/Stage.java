package dev.quarry.mr.schedule;

import static java.util.Objects.requireNonNull;

import dev.quarry.mr.proto.Winner;
import java.util.ArrayList;
import java.util.List;

/** All the tasks of one kind in a job. Each is waiting, running or done. */
final class Stage {
  final List<Task> tasks = new ArrayList<>();
  final TaskQueue waiting = new TaskQueue();
  private int done;
  private long digestSum;

  void add(Task task) {
    tasks.add(task);
    waiting.add(task);
  }

  /** Gives the task a winner, or revokes the one it has. */
  void setWinner(Task task, Winner winner) {
    count(task, -1);
    task.winner = winner;
    count(task, 1);
    requeueIfIdle(task);
  }

  void requeueIfIdle(Task task) {
    if (!task.isDone() && task.running.isEmpty()) {
      waiting.add(task);
    } else {
      waiting.remove(task);
    }
  }

  int done() {
    return done;
  }

  boolean isComplete() {
    return done == tasks.size();
  }

  /** The sum of the digests of the tasks that are done. */
  long digestSum() {
    return digestSum;
  }

  /** The winners of the tasks that are done, in task order. */
  List<Winner> winners() {
    return tasks.stream().filter(Task::isDone).map(task -> requireNonNull(task.winner)).toList();
  }

  private void count(Task task, int sign) {
    if (task.isDone()) {
      done += sign;
      digestSum += sign * requireNonNull(task.winner).getDigest();
    }
  }
}
