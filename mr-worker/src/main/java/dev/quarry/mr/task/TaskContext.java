package dev.quarry.mr.task;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.Storage;
import dev.quarry.mr.proto.Count;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.Param;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.protocol.Counts;
import dev.quarry.mr.protocol.JobLimits;
import dev.quarry.mr.sort.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The job's view of a running attempt, and what the engine keeps about it. */
final class TaskContext implements JobContext {
  final TaskSpec task;
  final Site site;
  final TaskResult.Builder result;

  /** Says which record is being worked on, for error messages. */
  Supplier<String> position = () -> "";

  private final JobSpec spec;
  private final AtomicBoolean progressed;
  private final Map<String, LongAdder> counters = new ConcurrentHashMap<>();

  TaskContext(TaskSpec task, Site site, AtomicBoolean progressed) {
    this.task = task;
    this.site = site;
    this.spec = task.getJob();
    this.progressed = progressed;
    this.result = TaskResult.newBuilder().setAttempt(task.getAttempt());
  }

  Workspace workspace() {
    return new Workspace(site.memory(), site.scratchFolder(), this::progress);
  }

  List<Count> counts() {
    Counts counts = new Counts();
    counters.forEach((name, counter) -> counts.add(name, counter.sum()));
    return counts.toList();
  }

  @Override
  public long jobNumber() {
    return task.getAttempt().getJob();
  }

  @Override
  public List<String> inputs() {
    if (spec.getInputsCount() == 0) {
      throw missing("--input");
    }
    return spec.getInputsList();
  }

  @Override
  public String output() {
    if (spec.getOutput().isEmpty()) {
      throw missing("--output");
    }
    return spec.getOutput();
  }

  @Override
  public List<String> args() {
    return spec.getArgsList();
  }

  @Override
  public Optional<String> param(String name) {
    return spec.getParamsList().stream()
        .filter(param -> param.getName().equals(name))
        .map(Param::getValue)
        .reduce((earlier, later) -> later);
  }

  @Override
  public String requiredParam(String name) {
    return param(name).orElseThrow(() -> missing("--param " + name + "=VALUE"));
  }

  @Override
  public OptionalInt reducers() {
    return spec.hasReducers() ? OptionalInt.of(spec.getReducers()) : OptionalInt.empty();
  }

  @Override
  public OptionalInt replicas() {
    return spec.hasReplicas() ? OptionalInt.of(spec.getReplicas()) : OptionalInt.empty();
  }

  @Override
  public IfExists ifExists() {
    return IfExists.valueOf(spec.getIfExists().name());
  }

  @Override
  public Storage storage() {
    return site.storage();
  }

  @Override
  public int task() {
    return task.getAttempt().getTask();
  }

  @Override
  public long attempt() {
    return task.getAttempt().getNumber();
  }

  @Override
  public LongAdder counter(String name) {
    LongAdder counter = counters.get(name);
    if (counter != null) {
      return counter;
    }
    JobLimits.checkCounter(name, counters.size());
    return counters.computeIfAbsent(name, absent -> new LongAdder());
  }

  @Override
  public void progress() {
    progressed.setOpaque(true);
  }

  private static QuarryException missing(String option) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, "this job needs " + option);
  }
}
