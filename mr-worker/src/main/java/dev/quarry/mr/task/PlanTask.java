package dev.quarry.mr.task;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.Committer;
import dev.quarry.mr.Job;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.Split;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.Plan;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.protocol.JobLimits;
import java.math.RoundingMode;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Cuts the input into splits, prepares the output, and decides on the reducers. */
final class PlanTask {
  /** Less input than this is not worth another reducer. */
  private static final long MIN_REDUCER_INPUT = 16L * Units.MB;

  /** With more input than this, a reducer that fails loses too much work. */
  private static final long MAX_REDUCER_INPUT = Units.GB;

  private static final int PAGE_BYTES = 256 * Units.KB;

  private PlanTask() {}

  static void run(Job<?> job, TaskContext context) throws Exception {
    Committer committer = job.output().committer(context);
    if (!committer.check()) {
      return;
    }
    JobSpec spec = context.task.getJob();
    OptionalLong size =
        spec.hasSplitSize() ? OptionalLong.of(spec.getSplitSize()) : OptionalLong.empty();
    List<Split> splits = job.input().split(context, size);
    JobLimits.checkMaps(splits.size());
    Plan.Builder plan = Plan.newBuilder().setMaps(splits.size());
    if (job instanceof Job.Shuffled<?> shuffled) {
      long bytes = splits.stream().mapToLong(Split::bytes).sum();
      Shuffle<?, ?, ?> shuffle = shuffled.shuffle();
      plan.setReducers(reducers(shuffle, context, bytes));
      if (shuffle.isByRange() && plan.getReducers() > 1) {
        Sampler.boundaries(shuffle, context, bytes, plan.getReducers())
            .forEach(boundary -> plan.addBoundaries(Wire.bytes(boundary)));
      }
    } else if (context.reducers().orElse(0) > 0) {
      throw refusal("this job has no reducers");
    }
    committer.prepare();
    context.result.setPlan(plan).setLastSplits(sendAllButLastPage(splits, context));
  }

  private static int reducers(Shuffle<?, ?, ?> shuffle, TaskContext context, long bytes) {
    OptionalInt fixed = shuffle.fixedReducers();
    OptionalInt asked = context.reducers();
    if (fixed.isPresent() && asked.isPresent() && !fixed.equals(asked)) {
      throw refusal("this job fixes its reducers at " + fixed.getAsInt());
    }
    int count = fixed.orElse(asked.orElse(defaultReducers(bytes, context.task.getClusterSlots())));
    if (count < 1 || count > JobLimits.MAX_REDUCERS) {
      throw refusal("this job needs from 1 to " + JobLimits.MAX_REDUCERS + " reducers");
    }
    return count;
  }

  /** One for a small input, and otherwise whole waves that fill the cluster. */
  private static int defaultReducers(long bytes, int clusterSlots) {
    long slots = Math.max(1, clusterSlots);
    long waves = LongMath.divide(bytes, slots * MAX_REDUCER_INPUT, RoundingMode.CEILING);
    return (int)
        Math.max(1, Longs.min(bytes / MIN_REDUCER_INPUT, waves * slots, JobLimits.MAX_REDUCERS));
  }

  private static SplitPage sendAllButLastPage(List<Split> splits, TaskContext context) {
    SplitPage.Builder page = SplitPage.newBuilder().setAttempt(context.task.getAttempt());
    int bytes = 0;
    for (Split split : splits) {
      if (bytes >= PAGE_BYTES) {
        context.site.addSplits(page.build());
        page.setFirst(page.getFirst() + page.getSplitsCount()).clearSplits();
        bytes = 0;
      }
      SplitSpec encoded = Wire.split(split);
      if (encoded.getSerializedSize() > PAGE_BYTES) {
        throw new QuarryException(
            ErrorCode.LIMIT_EXCEEDED, "a split's description may take at most 256KB");
      }
      page.addSplits(encoded);
      bytes += encoded.getSerializedSize();
    }
    return page.build();
  }

  private static QuarryException refusal(String why) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, why + "; leave out --reducers");
  }
}
