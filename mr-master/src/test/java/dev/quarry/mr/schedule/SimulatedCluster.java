package dev.quarry.mr.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.Count;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.JvmKind;
import dev.quarry.mr.proto.MapCursor;
import dev.quarry.mr.proto.MapOutput;
import dev.quarry.mr.proto.MapOutputs;
import dev.quarry.mr.proto.MapOutputsRequest;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.Plan;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.proto.WorkerInfo;
import dev.quarry.mr.proto.WorkerReport;
import dev.quarry.mr.protocol.JobStates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Drives the real scheduler with workers that only pretend to work, one tick at a time. */
final class SimulatedCluster implements Effects {
  private static final Duration WORKER_TIMEOUT = Scheduler.TICK.multipliedBy(4);
  private static final int MAX_TICKS = 5000;

  /** An attempt on a simulated worker. */
  private static final class Running {
    final Map<Integer, Long> fetched = new HashMap<>();
    TaskSpec task;
    MapCursor cursor = MapCursor.getDefaultInstance();
    int ticksLeft;
    boolean stopped;
  }

  private static final class Node {
    final Map<AttemptId, Running> running = new LinkedHashMap<>();
    final Set<AttemptId> outputs = new HashSet<>();
    WorkerInfo info;
    int downTicks;
  }

  final Random random;
  final List<TaskSpec> started = new ArrayList<>();

  /** For each commit that began, the digests of the input that its reducers had read. */
  final List<Set<Long>> commits = new ArrayList<>();

  Function<AttemptId, Outcome> outcomes = attempt -> Outcome.DONE;
  boolean deterministicMaps = true;
  int mostOnOneHost;
  Scheduler scheduler;

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<Long, JobStatus> savedJobs = new TreeMap<>();
  private final Map<Long, List<SplitSpec>> splits = new HashMap<>();
  private final Map<Long, Integer> reducers = new HashMap<>();
  private final Map<List<Object>, Winner> savedWinners = new LinkedHashMap<>();
  private final List<AttemptId> undelivered = new ArrayList<>();
  private long term;
  private long ticks;

  SimulatedCluster(long seed, int hosts, int workersPerHost, int slots) {
    random = new Random(seed);
    for (int i = 0; i < hosts * workersPerHost; i++) {
      int host = i / workersPerHost;
      Node node = new Node();
      node.info =
          WorkerInfo.newBuilder()
              .setNode(
                  NodeInfo.newBuilder()
                      .setName("w" + i)
                      .setAddress("h" + host + ":" + i)
                      .setRack("r" + host % 4))
              .setIncarnation(random.nextLong())
              .setHostSlots(slots)
              .setHostMemory(100)
              .build();
      nodes.put(node.info.getNode().getAddress(), node);
    }
    failOver();
    tick();
  }

  long submit(int maps, int replicas, int reducerCount, int priority) {
    long job = savedJobs.size() + 1L;
    List<NodeInfo> all =
        new ArrayList<>(nodes.values().stream().map(n -> n.info.getNode()).toList());
    splits.put(job, new ArrayList<>());
    for (int map = 0; map < maps; map++) {
      Collections.shuffle(all, random);
      splits.get(job).add(SplitSpec.newBuilder().addAllNodes(all.subList(0, replicas)).build());
    }
    reducers.put(job, reducerCount);
    JobSpec.Builder spec =
        JobSpec.newBuilder().setMemory(1).setMaxAttempts(4).setPriority(priority);
    saveJob(JobStatus.newBuilder().setNumber(job).setSpec(spec).build());
    scheduler.submit(savedJobs.get(job));
    return job;
  }

  JobStatus saved(long job) {
    return savedJobs.get(job);
  }

  /** Runs until the job ends, with a chance for mischief before each tick. */
  JobStatus finish(long job, Runnable mischief) {
    while (!JobStates.hasEnded(saved(job).getState())) {
      assertThat(ticks).as("ticks until the job ends").isLessThan(MAX_TICKS);
      mischief.run();
      tick();
    }
    return saved(job);
  }

  /** Replaces the scheduler with one that knows only what was saved. */
  void failOver() {
    undelivered.clear();
    scheduler =
        new Scheduler(++term, WORKER_TIMEOUT, this, () -> ticks * Scheduler.TICK.toMillis());
    for (JobStatus job : List.copyOf(savedJobs.values())) {
      if (!JobStates.hasEnded(job.getState())) {
        scheduler.restore(
            job,
            job.hasPlan() ? splits.get(job.getNumber()) : List.of(),
            savedWinners.values().stream()
                .filter(winner -> winner.getAttempt().getJob() == job.getNumber())
                .toList());
      }
    }
  }

  /** Silences a worker for a while. If it crashes, it comes back empty. */
  void interruptSomeWorker(boolean crash) {
    Node node = Iterables.get(nodes.values(), random.nextInt(nodes.size()));
    node.downTicks = 1 + random.nextInt(10);
    if (crash) {
      node.running.clear();
      node.outputs.clear();
      node.info = node.info.toBuilder().setIncarnation(random.nextLong()).build();
    }
  }

  void tick() {
    ticks++;
    for (Node node : nodes.values()) {
      if (node.downTicks-- <= 0) {
        work(node);
      }
      while (!undelivered.isEmpty()) {
        scheduler.startFailed(
            undelivered.remove(0), new QuarryException(ErrorCode.UNREACHABLE, "down"));
      }
    }
    scheduler.tick();
  }

  @Override
  public void saveJob(JobStatus job) {
    savedJobs.put(job.getNumber(), job);
  }

  @Override
  public void saveWinner(Winner winner) {
    AttemptId id = winner.getAttempt();
    savedWinners.put(List.of(id.getJob(), id.getKind(), id.getTask()), winner);
  }

  @Override
  public void start(NodeInfo worker, TaskSpec task) {
    started.add(task);
    if (task.getAttempt().getKind() == TaskKind.COMMIT) {
      commits.add(
          task.getReceiptsList().stream()
              .map(receipt -> Longs.fromByteArray(receipt.toByteArray()))
              .collect(Collectors.toSet()));
    }
    Node node = nodes.get(worker.getAddress());
    if (node.downTicks > 0) {
      undelivered.add(task.getAttempt());
      return;
    }
    Running running = new Running();
    running.task = task;
    running.ticksLeft = 1 + random.nextInt(3);
    node.running.put(task.getAttempt(), running);
    String host = worker.getAddress().substring(0, worker.getAddress().indexOf(':') + 1);
    int onHost =
        nodes.entrySet().stream()
            .filter(other -> other.getKey().startsWith(host))
            .mapToInt(other -> other.getValue().running.size())
            .sum();
    mostOnOneHost = Math.max(mostOnOneHost, onHost);
  }

  /** Lost on the way, so that the order in the reply to the next report has to do. */
  @Override
  public void stop(NodeInfo worker, AttemptId attempt) {}

  @Override
  public void saveSplits(SplitPage page) {}

  @Override
  public void saveAttempt(AttemptStatus attempt) {}

  @Override
  public void mapFinished(long job) {}

  private void work(Node node) {
    WorkerReport.Builder report = WorkerReport.newBuilder().setWorker(node.info);
    for (Running running : List.copyOf(node.running.values())) {
      AttemptId id = running.task.getAttempt();
      if (running.stopped || (hasInput(running) && --running.ticksLeft == 0)) {
        node.running.remove(id);
        node.outputs.add(id);
        report.addResults(result(running));
      }
    }
    report.addAllRunning(node.running.keySet()).addIdleJvms(JvmKind.newBuilder().setMemory(1));
    scheduler
        .report(report.build())
        .getStopList()
        .forEach(id -> node.running.get(id).stopped = true);
  }

  private boolean hasInput(Running running) {
    AttemptId id = running.task.getAttempt();
    int needed = id.getKind() == TaskKind.REDUCE ? running.task.getPlan().getMaps() : 0;
    if (running.fetched.size() < needed && scheduler.status(id.getJob()).isPresent()) {
      MapOutputsRequest.Builder request =
          MapOutputsRequest.newBuilder().setReducer(id).setCursor(running.cursor);
      MapOutputs news = scheduler.mapOutputs(request.build());
      running.cursor = news.getCursor();
      for (MapOutput output : news.getOutputsList()) {
        Node holder = nodes.get(output.getAddress());
        if (holder.downTicks <= 0 && holder.outputs.contains(output.getAttempt())) {
          running.fetched.put(output.getAttempt().getTask(), output.getDigest());
        } else {
          request.addLost(output);
        }
      }
      if (request.getLostCount() > 0) {
        scheduler.mapOutputs(request.build());
      }
    }
    return running.fetched.size() == needed;
  }

  private TaskResult result(Running running) {
    AttemptId id = running.task.getAttempt();
    long digest = running.fetched.values().stream().mapToLong(Long::longValue).sum();
    TaskResult.Builder result =
        TaskResult.newBuilder()
            .setAttempt(id)
            .setOutcome(running.stopped ? Outcome.STOPPED : outcomes.apply(id))
            .setError("as ordered")
            .setReceipt(ByteString.copyFrom(Longs.toByteArray(digest)))
            .setDigest(digest)
            .addCounters(Count.newBuilder().setName("tasks").setValue(1));
    if (id.getKind() == TaskKind.MAP) {
      result.setDigest(deterministicMaps ? id.getTask() : random.nextLong());
    } else if (id.getKind() == TaskKind.PLAN) {
      List<SplitSpec> planned = splits.get(id.getJob());
      result
          .setPlan(Plan.newBuilder().setMaps(planned.size()).setReducers(reducers.get(id.getJob())))
          .setLastSplits(SplitPage.newBuilder().setAttempt(id).addAllSplits(planned));
    }
    return result.build();
  }
}
