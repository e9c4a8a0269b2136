package dev.quarry.mr.schedule;

import com.google.protobuf.ByteString;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.Count;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.JvmKind;
import dev.quarry.mr.proto.MapOutput;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.protocol.Counts;
import dev.quarry.mr.protocol.JobStates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One unfinished job. It goes from planning to running, committing and cleaning, and may jump to
 * cleaning from any of those.
 *
 * <p>A map that runs twice may give two different outputs. So each reducer reports a digest of all
 * that it read, and the job commits only when those agree; the reducers that differ run again.
 */
final class JobRun {
  /** An exception that comes twice is the code's own, and trying further would only waste time. */
  private static final int MAX_THROWS = 2;

  private static final int MAX_REVOCATIONS = 20;
  private static final int MAX_LOG_BYTES = 4 * Units.MB;

  final JvmKind jvm;

  /** Every attempt that holds a slot, those told to stop too. */
  final Set<Attempt> attempts = new LinkedHashSet<>();

  /** The maps' winners in the order they won. Some may since have been revoked. */
  final List<Winner> finishedMaps = new ArrayList<>();

  int cleaningTicks;

  private final Effects effects;
  private final LongSupplier clock;
  private final JobStatus.Builder record;
  private final Stage maps = new Stage();
  private final Stage reducers = new Stage();
  private final Counts attemptCounts = new Counts();
  private final Counts winnerCounts = new Counts();
  private Stage control = new Stage();
  private long logBytes;

  /** Takes up a job as it was last saved. */
  JobRun(JobStatus saved, List<SplitSpec> splits, Effects effects, LongSupplier clock) {
    this.record = saved.toBuilder();
    this.effects = effects;
    this.clock = clock;
    this.jvm =
        JvmKind.newBuilder()
            .setUser(saved.getOwner().getUser())
            .setMemory(saved.getSpec().getMemory())
            .build();
    attemptCounts.addAll(saved.getCountersList());
    List.of("attempts.failed", "attempts.lost", "attempts.backup")
        .forEach(name -> attemptCounts.add(name, 0));
    createTasks(splits);
    createControlTask();
  }

  void restore(Winner winner) {
    TaskKind kind = winner.getAttempt().getKind();
    applyWinner(stage(kind).tasks.get(winner.getAttempt().getTask()), winner);
  }

  long number() {
    return record.getNumber();
  }

  JobSpec spec() {
    return record.getSpec();
  }

  JobState state() {
    return record.getState();
  }

  boolean hasShuffle() {
    return !reducers.tasks.isEmpty();
  }

  JobStatus status() {
    Counts counts = new Counts();
    counts.addAll(attemptCounts.toList());
    counts.addAll(winnerCounts.toList());
    counts.add("maps.total", maps.tasks.size());
    counts.add("reducers.total", reducers.tasks.size());
    Arrays.stream(Locality.values()).forEach(locality -> counts.add(locality.counter, 0));
    boolean succeeded = record.getOutcome() == JobState.SUCCEEDED;
    return record
        .clone()
        .setPlan(record.getPlan().toBuilder().clearBoundaries())
        .setElapsedMillis(clock.getAsLong() - record.getSubmittedMillis())
        .setMapsDone(succeeded ? maps.tasks.size() : maps.done())
        .setReducersDone(reducers.done())
        .setTasksRunning(attempts.size())
        .clearCounters()
        .addAllCounters(counts.toList())
        .build();
  }

  /** The queue that the job's next task would come from. */
  TaskQueue nextQueue() {
    if (state() != JobState.RUNNING) {
      return control.waiting;
    }
    return maps.waiting.isEmpty() ? reducers.waiting : maps.waiting;
  }

  boolean wantsWorker() {
    // Cleaning waits for stopped attempts, which could otherwise write after it.
    return !nextQueue().isEmpty() && (state() != JobState.CLEANING || attempts.isEmpty());
  }

  boolean wouldReduceEarly() {
    return state() == JobState.RUNNING && maps.waiting.isEmpty() && !maps.isComplete();
  }

  /** Whether maps wait for a slot while none runs, so that reducers may be in their way. */
  boolean areMapsStuck() {
    return state() == JobState.RUNNING
        && !maps.waiting.isEmpty()
        && attempts.stream().allMatch(run -> run.task.kind == TaskKind.REDUCE && !run.stopping);
  }

  /** The task that such an attempt would serve, if the job still needs it. */
  @Nullable Task wanted(AttemptId id) {
    Stage stage = stage(id.getKind());
    boolean current = (stage == control) != (state() == JobState.RUNNING);
    if (!current || id.getTask() >= stage.tasks.size()) {
      return null;
    }
    Task task = stage.tasks.get(id.getTask());
    return task.kind == id.getKind() && !task.isDone() ? task : null;
  }

  boolean isCurrent(Winner map) {
    return Objects.equals(map, maps.tasks.get(map.getAttempt().getTask()).winner);
  }

  TaskSpec.Builder describe(Attempt attempt) {
    TaskSpec.Builder task =
        TaskSpec.newBuilder()
            .setAttempt(attempt.id)
            .setOwner(record.getOwner())
            .setJob(spec())
            .setPlan(record.getPlan())
            .setSplit(attempt.task.split);
    if (attempt.task.kind == TaskKind.COMMIT) {
      (hasShuffle() ? reducers : maps).winners().forEach(won -> task.addReceipts(won.getReceipt()));
    }
    return task;
  }

  void started(Attempt attempt) {
    if (!attempt.task.running.isEmpty()) {
      attemptCounts.add("attempts.backup", 1);
    }
    attempts.add(attempt);
    attempt.task.running.add(attempt);
    stage(attempt.task.kind).waiting.remove(attempt.task);
  }

  void ended(Attempt attempt, TaskResult result) {
    attempts.remove(attempt);
    log(attempt, result);
    if (attempt.stopping) {
      return;
    }
    attempt.task.running.remove(attempt);
    switch (result.getOutcome()) {
      case DONE -> succeeded(attempt, result);
      case LOST, STOPPED -> {
        attemptCounts.add("attempts.lost", 1);
        stage(attempt.task.kind).requeueIfIdle(attempt.task);
        result.getLostInputsList().forEach(this::revokeMap);
      }
      default -> failed(attempt, result);
    }
  }

  /** Stops an attempt. Its task waits for another, if that is needed. */
  void stop(Attempt attempt) {
    if (!attempt.stopping) {
      attempt.stopping = true;
      attempt.task.running.remove(attempt);
      stage(attempt.task.kind).requeueIfIdle(attempt.task);
      effects.stop(attempt.worker.node(), attempt.id);
    }
  }

  /** Runs a map again because a reducer cannot read this output of it. */
  void revokeMap(MapOutput lost) {
    int index = lost.getAttempt().getTask();
    Winner winner = index >= 0 && index < maps.tasks.size() ? maps.tasks.get(index).winner : null;
    if (winner != null && winner.getAttempt().equals(lost.getAttempt())) {
      revoke(winner, "its output could not be read");
    }
  }

  /** Runs again the maps whose output lay on a worker that is gone. */
  void revokeMapsOn(Worker worker) {
    if (hasShuffle()) {
      maps.winners().stream()
          .filter(map -> map.getWorker().getIncarnation() == worker.info.getIncarnation())
          .forEach(map -> revoke(map, "its worker was lost"));
    }
  }

  void kill() {
    if (state() == JobState.PLANNING || state() == JobState.RUNNING) {
      conclude(JobState.KILLED, "");
    }
  }

  /** Ends a job that is cleaning. */
  void end() {
    enter(record.getOutcome());
  }

  private void succeeded(Attempt attempt, TaskResult result) {
    switch (attempt.task.kind) {
      case PLAN -> planned(attempt, result);
      case COMMIT -> conclude(JobState.SUCCEEDED, "");
      case CLEANUP -> end();
      default -> won(attempt, result);
    }
  }

  private void planned(Attempt attempt, TaskResult result) {
    if (!result.hasPlan()) {
      conclude(JobState.SKIPPED, "");
    } else if (attempt.addSplits(result.getLastSplits())) {
      effects.saveSplits(result.getLastSplits());
      record.setPlan(result.getPlan().toBuilder().setAttempt(attempt.id.getNumber()));
      createTasks(attempt.splits);
      enter(JobState.RUNNING);
      commitIfReady();
    } else {
      control.requeueIfIdle(attempt.task); // Its earlier pages went to a former leader.
    }
  }

  private void won(Attempt attempt, TaskResult result) {
    Task task = attempt.task;
    Winner.Builder winner =
        Winner.newBuilder()
            .setAttempt(attempt.id)
            .setWorker(attempt.worker.info)
            .setDigest(result.getDigest())
            .setReceipt(result.getReceipt())
            .addAllCounters(result.getCountersList());
    if (task.kind == TaskKind.MAP) {
      String counter = task.localityAt(attempt.worker.node()).counter;
      winner.addCounters(Count.newBuilder().setName(counter).setValue(1));
    }
    saveWinner(task, winner.build());
    List.copyOf(task.running).forEach(this::stop);
    if (task.kind == TaskKind.MAP) {
      effects.mapFinished(number());
    }
    if (stage(task.kind).isComplete()) {
      commitIfReady();
    }
  }

  /** Commits if all the output is there and agrees, or else redoes the reducers that differ. */
  void commitIfReady() {
    List<Winner> reduced = reducers.winners();
    boolean agreed = reduced.stream().mapToLong(Winner::getDigest).distinct().count() == 1;
    if (hasShuffle() ? reducers.isComplete() && agreed : maps.isComplete()) {
      enter(JobState.COMMITTING);
    } else if (maps.isComplete()) {
      reduced.stream()
          .filter(reducer -> reducer.getDigest() != maps.digestSum())
          .forEach(reducer -> revoke(reducer, "a map's output changed"));
    }
  }

  private void failed(Attempt attempt, TaskResult result) {
    Task task = attempt.task;
    attemptCounts.add("attempts.failed", 1);
    task.failures++;
    if (result.getOutcome() == Outcome.THREW) {
      task.throwCount++;
    }
    boolean hopeless = result.getOutcome() == Outcome.REFUSED || task.throwCount >= MAX_THROWS;
    if (!hopeless && task.failures < spec().getMaxAttempts()) {
      stage(task.kind).requeueIfIdle(task);
      save();
    } else if (task.kind == TaskKind.CLEANUP) {
      end();
    } else if (task.isControl()) {
      conclude(JobState.FAILED, result.getError());
    } else {
      String where = JobStates.taskName(attempt.id) + " on " + attempt.worker.node().getName();
      conclude(JobState.FAILED, where + ": " + result.getError());
    }
  }

  private void revoke(Winner winner, String reason) {
    if (state() != JobState.RUNNING || winner.getRevoked()) {
      return;
    }
    AttemptId id = winner.getAttempt();
    Task task = stage(id.getKind()).tasks.get(id.getTask());
    saveWinner(task, winner.toBuilder().setRevoked(true).build());
    attemptCounts.add(task.kind == TaskKind.MAP ? "maps.rerun" : "reducers.rerun", 1);
    if (++task.revocations >= MAX_REVOCATIONS) {
      String times = " ran " + MAX_REVOCATIONS + " times in vain, last because ";
      conclude(JobState.FAILED, JobStates.taskName(id) + times + reason);
    }
  }

  private void saveWinner(Task task, Winner winner) {
    applyWinner(task, winner);
    effects.saveWinner(winner);
  }

  private void applyWinner(Task task, Winner winner) {
    if (task.winner != null) {
      winnerCounts.subtractAll(task.winner.getCountersList());
    }
    winnerCounts.addAll(winner.getCountersList());
    stage(task.kind).setWinner(task, winner);
    if (task.kind == TaskKind.MAP && task.isDone()) {
      finishedMaps.add(winner);
    }
  }

  private void conclude(JobState outcome, String error) {
    record.setOutcome(outcome).setError(error);
    enter(JobState.CLEANING);
  }

  private void enter(JobState state) {
    attempts.forEach(this::stop);
    record.setState(state);
    createControlTask();
    save();
  }

  /** An unfinished job is saved without what its winners' own records tell. */
  private void save() {
    effects.saveJob(
        JobStates.hasEnded(state())
            ? status().toBuilder().setTasksRunning(0).build()
            : record.clearCounters().addAllCounters(attemptCounts.toList()).build());
  }

  private void log(Attempt attempt, TaskResult result) {
    logBytes += result.getLog().size();
    boolean keep = logBytes <= MAX_LOG_BYTES || result.getOutcome() != Outcome.DONE;
    effects.saveAttempt(
        attempt
            .status(clock.getAsLong())
            .setOutcome(attempt.stopping ? Outcome.STOPPED : result.getOutcome())
            .setError(attempt.stopping ? "" : result.getError())
            .setLog(keep ? result.getLog() : ByteString.EMPTY)
            .build());
  }

  private void createTasks(List<SplitSpec> splits) {
    for (SplitSpec split : splits) {
      maps.add(new Task(TaskKind.MAP, maps.tasks.size(), split));
    }
    for (int index = 0; index < record.getPlan().getReducers(); index++) {
      reducers.add(new Task(TaskKind.REDUCE, index));
    }
  }

  private void createControlTask() {
    control = new Stage();
    switch (state()) {
      case PLANNING -> control.add(new Task(TaskKind.PLAN, 0));
      case COMMITTING -> control.add(new Task(TaskKind.COMMIT, 0));
      case CLEANING -> control.add(new Task(TaskKind.CLEANUP, 0));
      default -> {}
    }
  }

  private Stage stage(TaskKind kind) {
    return kind == TaskKind.MAP ? maps : kind == TaskKind.REDUCE ? reducers : control;
  }
}
