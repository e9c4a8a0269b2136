package dev.quarry.mr.schedule;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.Winner;

/**
 * What the scheduler wants done. Effects take place in order, and nothing is sent until all that
 * was saved before it is durable. No method may call back into the scheduler.
 */
public interface Effects {
  void saveJob(JobStatus job);

  void saveSplits(SplitPage page);

  void saveWinner(Winner winner);

  void saveAttempt(AttemptStatus attempt);

  void start(NodeInfo worker, TaskSpec task);

  void stop(NodeInfo worker, AttemptId attempt);

  /** The job has another finished map for its reducers to fetch. */
  void mapFinished(long job);
}
