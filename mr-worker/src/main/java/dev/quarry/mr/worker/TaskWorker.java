package dev.quarry.mr.worker;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.AbstractIdleService;
import com.sun.management.OperatingSystemMXBean;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.WorkerInfo;
import dev.quarry.mr.proto.WorkerOrders;
import dev.quarry.mr.proto.WorkerReport;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.shuffle.ShuffleServer;
import dev.quarry.mr.shuffle.TaskFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The MapReduce worker's role in a node. It keeps nothing across a restart. */
public final class TaskWorker extends AbstractIdleService {
  private static final Logger LOG = LoggerFactory.getLogger(TaskWorker.class);
  private static final Duration HEARTBEAT = Duration.ofMillis(500);
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);

  private final NodeContext node;
  private final WorkerInfo info;
  private final Path jars;
  private final boolean directShuffle;
  private final JobFolders folders;
  private final JvmPool jvms;
  private final Executions executions = new Executions();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("mr-task"));

  /** Kills processes and deletes files, which network threads must not wait for. */
  private final ScheduledExecutorService chores = Threads.timer("mr-worker");

  /**
   * Registers the role's methods.
   *
   * @param java the command that starts a JVM with Quarry's class path, up to the main class
   */
  public TaskWorker(NodeContext node, List<String> java) {
    this.node = node;
    Path home = node.disks().get(0).toAbsolutePath().resolve("mr");
    TaskFiles files = new TaskFiles(home.resolve("jobs"));
    this.info = describe(node, files);
    this.jars = home.resolve("jars");
    this.directShuffle = node.settings().get(TaskWorkerSettings.DIRECT_SHUFFLE);
    this.folders = new JobFolders(files);
    this.jvms = new JvmPool(java, files.root(), info.getHostSlots());
    node.server().serve(JobProtocol.Nodes.START, (call, task) -> start(task));
    node.server().serve(JobProtocol.Nodes.STOP, (call, attempt) -> stop(attempt));
    node.server().serve(JobProtocol.Tasks.FETCH, new ShuffleServer(files, folders::owner)::fetch);
  }

  @Override
  protected void startUp() throws IOException {
    JobFolders.reset(Path.of(info.getFolder()));
    JobFolders.reset(jars);
    Duration keepWarm = node.settings().get(TaskWorkerSettings.KEEP_WARM);
    Threads.repeat(
        chores,
        WATCH_INTERVAL,
        () -> {
          executions.running().forEach(Execution::stopIfHung);
          jvms.expire(keepWarm);
        });
    threads.execute(this::keepReporting);
  }

  @Override
  protected void shutDown() {
    threads.shutdownNow();
    chores.shutdownNow();
    executions.running().forEach(Execution::stop);
    jvms.expire(Duration.ZERO);
  }

  private CompletableFuture<Nothing> start(TaskSpec task) {
    Execution execution =
        new Execution(
            Assignment.newBuilder()
                .setTask(task)
                .setToken(node.key().issue(new Identity(task.getOwner())).encode())
                .addAllMasters(node.masters().addresses())
                .setWorker(info)
                .setJarFolder(jars.toString())
                .setDirectShuffle(directShuffle)
                .build());
    executions.add(execution);
    threads.execute(
        () -> {
          TaskResult result = execution.run(jvms, folders);
          executions.finish(result);
          chores.execute(() -> folders.tidyAfter(result));
        });
    return completedFuture(Nothing.getDefaultInstance());
  }

  private CompletableFuture<Nothing> stop(AttemptId attempt) {
    executions.find(attempt).ifPresent(execution -> threads.execute(execution::stop));
    return completedFuture(Nothing.getDefaultInstance());
  }

  /** Reports one at a time, so that the master sees them in order. */
  private void keepReporting() {
    try {
      while (!threads.isShutdown()) {
        if (report()) {
          executions.awaitResult(HEARTBEAT);
        } else {
          MILLISECONDS.sleep(RETRY.toMillis());
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("Stopped reporting", e);
    }
  }

  private boolean report() {
    WorkerReport.Builder builder = executions.describe().setWorker(info);
    Set<Long> unusedJobs = new HashSet<>(folders.jobs());
    builder.getRunningList().forEach(attempt -> unusedJobs.remove(attempt.getJob()));
    WorkerReport report = builder.addAllIdleJvms(jvms.idleKinds()).addAllJobs(unusedJobs).build();
    try {
      WorkerOrders orders = node.masters().call(JobProtocol.Nodes.REPORT, report);
      executions.acknowledge(report);
      orders.getStopList().forEach(this::stop);
      orders.getEndedJobsList().forEach(job -> chores.execute(() -> folders.forget(job)));
      return true;
    } catch (QuarryException e) {
      LOG.debug("Cannot report to the master", e);
      return false;
    }
  }

  private static WorkerInfo describe(NodeContext node, TaskFiles files) {
    int slots = node.settings().get(TaskWorkerSettings.SLOTS);
    long memory = node.settings().get(TaskWorkerSettings.MEMORY);
    return WorkerInfo.newBuilder()
        .setNode(node.info())
        .setIncarnation(new SecureRandom().nextLong())
        .setFolder(files.root().toString())
        .setHostSlots(slots > 0 ? slots : Runtime.getRuntime().availableProcessors())
        .setHostMemory(memory > 0 ? memory : physicalMemory() / 2)
        .build();
  }

  private static long physicalMemory() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }
}
