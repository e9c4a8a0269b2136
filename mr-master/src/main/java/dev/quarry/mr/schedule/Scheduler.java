package dev.quarry.mr.schedule;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.MapCursor;
import dev.quarry.mr.proto.MapOutput;
import dev.quarry.mr.proto.MapOutputs;
import dev.quarry.mr.proto.MapOutputsRequest;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.proto.WorkerInfo;
import dev.quarry.mr.proto.WorkerOrders;
import dev.quarry.mr.proto.WorkerReport;
import dev.quarry.mr.protocol.JobStates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns events (a submission, a worker's report, the passing of time) into {@link Effects}.
 *
 * <p>Jobs, splits and winners are saved. Workers and running attempts are not: a new scheduler
 * learns of them from reports, and may meanwhile start a second attempt at a running task. Not
 * thread-safe.
 */
public final class Scheduler {
  /** How often {@link #tick} is due. Silence is counted in ticks, so a paused master loses none. */
  public static final Duration TICK = Duration.ofMillis(250);

  private static final long CLEANING_TICKS = Duration.ofSeconds(30).dividedBy(TICK);
  private static final long STARVED_MILLIS = 3_000;
  private static final int OUTPUTS_PER_PAGE = 2_000;
  private static final int TERM_SHIFT = 36;

  private final Effects effects;
  private final LongSupplier clock;
  private final long term;
  private final long maxSilentTicks;
  private final Workers workers = new Workers();
  private final Map<Long, JobRun> jobs = new LinkedHashMap<>();
  private final List<Task> avoiding = new ArrayList<>();
  private long lastAttempt;

  /**
   * Makes a scheduler that knows no job and no worker.
   *
   * @param term higher than that of any earlier scheduler of the cluster
   * @param clock gives epoch milliseconds
   */
  public Scheduler(long term, Duration workerTimeout, Effects effects, LongSupplier clock) {
    this.term = term;
    this.maxSilentTicks = workerTimeout.dividedBy(TICK);
    this.effects = effects;
    this.clock = clock;
    this.lastAttempt = term << TERM_SHIFT;
  }

  /** Takes a new job, which the caller saves, or throws without any effect. */
  public void submit(JobStatus job) {
    long most = workers.mostMemory().orElse(Long.MAX_VALUE);
    if (job.getSpec().getMemory() > most) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED,
          "no worker has more than " + Units.formatSize(most) + " for tasks; lower --memory");
    }
    restore(job, List.of(), List.of());
    settle();
  }

  /** Takes up a job that an earlier scheduler saved. */
  public void restore(JobStatus saved, List<SplitSpec> splits, List<Winner> winners) {
    JobRun job = new JobRun(saved, splits, effects, clock);
    jobs.put(job.number(), job);
    for (Winner winner : winners) {
      job.restore(winner);
      boolean holdsOutput =
          job.state() == JobState.RUNNING
              && winner.getAttempt().getKind() == TaskKind.MAP
              && !winner.getRevoked();
      if (holdsOutput && workers.named(winner.getWorker().getNode().getName()) == null) {
        workers.add(winner.getWorker()); // It is lost unless it reports in time.
      }
    }
    if (job.state() == JobState.RUNNING) {
      job.commitIfReady();
    }
  }

  public boolean knowsWorker(String name) {
    Worker worker = workers.named(name);
    return worker != null && worker.reachable;
  }

  /** The status of a job, unless it has ended. */
  public Optional<JobStatus> status(long job) {
    return Optional.ofNullable(jobs.get(job)).map(JobRun::status);
  }

  public List<AttemptStatus> runningAttempts(long job) {
    JobRun run = jobs.get(job);
    return run == null
        ? List.of()
        : run.attempts.stream().map(attempt -> attempt.status(clock.getAsLong()).build()).toList();
  }

  /** Stops a job, unless it has begun to commit. */
  public void kill(long job) {
    JobRun run = jobs.get(job);
    if (run != null) {
      run.kill();
      settle();
    }
  }

  public WorkerOrders report(WorkerReport report) {
    Worker worker = admit(report.getWorker());
    WorkerOrders.Builder orders = WorkerOrders.newBuilder();
    for (TaskResult result : report.getResultsList()) {
      // A failure that is not known may have been counted already.
      Attempt attempt = recognise(worker, result.getAttempt(), result.getOutcome() == Outcome.DONE);
      if (attempt != null) {
        worker.lastResultMillis = clock.getAsLong();
        end(attempt, result);
      }
    }
    for (AttemptId id : report.getRunningList()) {
      Attempt attempt = recognise(worker, id, true);
      if (attempt == null || attempt.stopping) {
        orders.addStop(id);
      }
    }
    for (Attempt attempt : List.copyOf(worker.attempts.values())) {
      if (attempt.reported && !report.getRunningList().contains(attempt.id)) {
        lose(attempt, "its worker no longer knows it");
      }
    }
    worker.idleJvms.clear();
    worker.idleJvms.addAll(report.getIdleJvmsList());
    settle();
    report.getJobsList().stream()
        .filter(job -> !jobs.containsKey(job))
        .forEach(orders::addEndedJobs);
    return orders.build();
  }

  /** Takes note that a worker did not accept an attempt. */
  public void startFailed(AttemptId id, QuarryException why) {
    Attempt attempt = find(id);
    if (attempt == null || attempt.reported) {
      return;
    }
    if (why.code().isTransient()) {
      attempt.worker.reachable = false;
      lose(attempt, why.getMessage());
    } else {
      end(attempt, failure(Outcome.CRASHED, why.getMessage()));
    }
    settle();
  }

  public void addSplits(SplitPage page) {
    Attempt attempt = find(page.getAttempt());
    if (attempt == null || !attempt.addSplits(page)) {
      throw new QuarryException(ErrorCode.CANCELLED, "the master changed during planning");
    }
    effects.saveSplits(page);
  }

  /** Tells a reducer of the maps that finished since it last asked, and hears what it missed. */
  public MapOutputs mapOutputs(MapOutputsRequest request) {
    JobRun job = jobs.get(request.getReducer().getJob());
    if (job == null) {
      throw new QuarryException(ErrorCode.CANCELLED, "the job has ended");
    }
    request.getLostList().forEach(job::revokeMap);
    MapOutputs.Builder reply = MapOutputs.newBuilder();
    MapCursor cursor = request.getCursor();
    int position = cursor.getTerm() == term ? Math.max(0, cursor.getPosition()) : 0;
    while (position < job.finishedMaps.size() && reply.getOutputsCount() < OUTPUTS_PER_PAGE) {
      Winner map = job.finishedMaps.get(position++);
      if (job.isCurrent(map)) {
        reply.addOutputs(
            MapOutput.newBuilder()
                .setAttempt(map.getAttempt())
                .setDigest(map.getDigest())
                .setAddress(map.getWorker().getNode().getAddress())
                .setFolder(map.getWorker().getFolder()));
      }
    }
    Attempt reducer = reply.getOutputsCount() == 0 ? find(request.getReducer()) : null;
    if (reducer != null) {
      reducer.starvedMillis = clock.getAsLong();
    }
    settle();
    return reply.setCursor(MapCursor.newBuilder().setTerm(term).setPosition(position)).build();
  }

  public void tick() {
    for (Worker worker : List.copyOf(workers.all())) {
      if (++worker.silentTicks > maxSilentTicks) {
        lose(worker);
      }
    }
    avoiding.forEach(task -> task.avoid = null);
    avoiding.clear();
    settle();
    for (JobRun job : jobs.values()) {
      if (job.state() == JobState.CLEANING && ++job.cleaningTicks > CLEANING_TICKS) {
        job.end();
      } else if (job.areMapsStuck()) {
        job.attempts.stream()
            .filter(reducer -> reducer.starvedMillis > clock.getAsLong() - STARVED_MILLIS)
            .findFirst()
            .ifPresent(job::stop);
      }
    }
    settle();
  }

  /** Forgets the jobs that have ended, and fills the free slots. */
  private void settle() {
    jobs.values().removeIf(job -> JobStates.hasEnded(job.state()));
    Placement.Choice choice;
    while ((choice = Placement.next(jobs.values(), workers)) != null) {
      AttemptId id =
          AttemptId.newBuilder()
              .setNumber(++lastAttempt)
              .setJob(choice.job().number())
              .setKind(choice.task().kind)
              .setTask(choice.task().index)
              .build();
      Attempt attempt = begin(id, choice.job(), choice.task(), choice.worker());
      TaskSpec.Builder task = choice.job().describe(attempt);
      if (id.getKind() == TaskKind.PLAN) {
        task.setClusterSlots(workers.totalSlots());
      }
      effects.start(choice.worker().node(), task.build());
    }
  }

  private Worker admit(WorkerInfo info) {
    Worker worker = workers.named(info.getNode().getName());
    if (worker != null && worker.info.getIncarnation() != info.getIncarnation()) {
      lose(worker);
      worker = null;
    }
    if (worker == null) {
      worker = workers.add(info);
    }
    worker.silentTicks = 0;
    worker.reachable = true;
    return worker;
  }

  /** Finds a reported attempt, or adopts it if it is unknown and its task is still wanted. */
  private @Nullable Attempt recognise(Worker worker, AttemptId id, boolean mayAdopt) {
    Attempt attempt = worker.attempts.get(id.getNumber());
    JobRun job = jobs.get(id.getJob());
    if (attempt == null && mayAdopt && job != null) {
      Task task = job.wanted(id);
      attempt = task == null ? null : begin(id, job, task, worker);
    }
    if (attempt != null) {
      attempt.reported = true;
    }
    return attempt;
  }

  private @Nullable Attempt find(AttemptId id) {
    JobRun job = jobs.get(id.getJob());
    return job == null
        ? null
        : job.attempts.stream().filter(attempt -> attempt.id.equals(id)).findAny().orElse(null);
  }

  private Attempt begin(AttemptId id, JobRun job, Task task, Worker worker) {
    Attempt attempt = new Attempt(id, job, task, worker, clock.getAsLong());
    workers.occupy(attempt);
    job.started(attempt);
    return attempt;
  }

  private void end(Attempt attempt, TaskResult result) {
    workers.release(attempt);
    if (result.getOutcome() == Outcome.CRASHED) {
      attempt.task.avoid = attempt.worker;
      avoiding.add(attempt.task);
    }
    attempt.job.ended(attempt, result);
  }

  private void lose(Attempt attempt, String reason) {
    end(attempt, failure(Outcome.LOST, reason));
  }

  private void lose(Worker worker) {
    List.copyOf(worker.attempts.values()).forEach(attempt -> lose(attempt, "its worker was lost"));
    workers.remove(worker);
    jobs.values().forEach(job -> job.revokeMapsOn(worker));
  }

  private static TaskResult failure(Outcome outcome, String error) {
    return TaskResult.newBuilder().setOutcome(outcome).setError(error).build();
  }
}
