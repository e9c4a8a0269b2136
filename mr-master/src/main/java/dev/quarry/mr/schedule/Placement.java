package dev.quarry.mr.schedule;

import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.schedule.TaskQueue.Offer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the next task to start, and its worker. */
final class Placement {
  /** Higher priorities first. Equal ones share the cluster evenly. */
  private static final Comparator<JobRun> NEEDIEST =
      Comparator.<JobRun>comparingLong(job -> -(long) job.spec().getPriority())
          .thenComparingInt(job -> job.attempts.size())
          .thenComparingLong(JobRun::number);

  record Choice(JobRun job, Task task, Worker worker) {}

  private Placement() {}

  static @Nullable Choice next(Collection<JobRun> jobs, Workers workers) {
    List<JobRun> waiting = jobs.stream().filter(JobRun::wantsWorker).sorted(NEEDIEST).toList();
    for (JobRun job : waiting) {
      Offer offer = bestOffer(job, candidates(job, workers));
      if (offer != null) {
        return new Choice(job, offer.task(), offer.worker());
      }
    }
    return null;
  }

  private static List<Worker> candidates(JobRun job, Workers workers) {
    List<Worker> free = workers.withRoomFor(job.jvm.getMemory());
    if (free.isEmpty() && job.state() != JobState.RUNNING) {
      // Planning, committing and cleaning up are brief, and need not wait for others' long tasks.
      return workers.all().stream()
          .filter(worker -> worker.reachable && !worker.runsControlTask())
          .toList();
    }
    if (job.wouldReduceEarly()) {
      // A head start on fetching is not worth starting a JVM for.
      free.removeIf(worker -> !worker.idleJvms.contains(job.jvm));
    }
    return free;
  }

  /**
   * Nearness decides. Then comes the worker with the most local work left, so that none is left
   * alone with it at the end, and then the JVM that is warmest.
   */
  private static @Nullable Offer bestOffer(JobRun job, List<Worker> workers) {
    Comparator<Offer> bestFirst =
        Comparator.comparing(Offer::locality)
            .thenComparingInt(offer -> -offer.backlog())
            .thenComparing(offer -> !offer.worker().idleJvms.contains(job.jvm))
            .thenComparingInt(offer -> offer.worker().host.running)
            .thenComparingLong(offer -> -offer.worker().lastResultMillis);
    Offer best = null;
    for (Worker worker : workers) {
      Offer offer = job.nextQueue().offerTo(worker);
      if (offer != null && (best == null || bestFirst.compare(offer, best) < 0)) {
        best = offer;
      }
    }
    return best;
  }
}
