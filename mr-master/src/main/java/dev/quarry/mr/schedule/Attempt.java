package dev.quarry.mr.schedule;

import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.SplitSpec;
import java.util.ArrayList;
import java.util.List;

/** One run of a task on a worker. It holds a slot until the worker reports its end or is lost. */
final class Attempt {
  final AttemptId id;
  final JobRun job;
  final Task task;
  final Worker worker;
  final long startedMillis;

  /** What a planning attempt has sent so far. */
  final List<SplitSpec> splits = new ArrayList<>(0);

  /** Whether the worker has ever listed it, after which its absence means that it is gone. */
  boolean reported;

  /** Whether it has been told to stop, after which its result is ignored. */
  boolean stopping;

  /** When a reducer last asked for maps that had not finished. */
  long starvedMillis = Long.MIN_VALUE;

  Attempt(AttemptId id, JobRun job, Task task, Worker worker, long startedMillis) {
    this.id = id;
    this.job = job;
    this.task = task;
    this.worker = worker;
    this.startedMillis = startedMillis;
  }

  /** Takes a page of splits, perhaps again. Returns false if an earlier page is missing. */
  boolean addSplits(SplitPage page) {
    if (page.getFirst() == splits.size()) {
      splits.addAll(page.getSplitsList());
    }
    return page.getFirst() + page.getSplitsCount() <= splits.size();
  }

  AttemptStatus.Builder status(long nowMillis) {
    return AttemptStatus.newBuilder()
        .setId(id)
        .setWorker(worker.node().getName())
        .setInput(task.split.getName())
        .setElapsedMillis(nowMillis - startedMillis);
  }
}
