package dev.quarry.bench.systems;

import com.google.protobuf.MessageLite;
import dev.quarry.bench.clients.QuarryDriver;
import dev.quarry.bench.harness.Processes;
import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.security.Profile;
import dev.quarry.consensus.cluster.ClusterProtocol;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A cluster with the default settings, operated through its launcher. */
public final class QuarryCluster implements FileShell {
  /** One master and three workers, shared by benchmarks that break nothing. */
  public static final Setup<QuarryCluster> SHARED = fresh();

  /** Likewise, with three masters. */
  public static final Setup<QuarryCluster> THREE_MASTERS = fresh("--masters", "3");

  private final Sandbox sandbox;
  private final ClusterFolder folder;

  private QuarryCluster(Sandbox sandbox) {
    this.sandbox = sandbox;
    this.folder = new ClusterFolder(sandbox.folder().resolve("cluster"));
    sandbox.setVariable("QUARRY_CLUSTER", folder.root());
  }

  /** A cluster that nothing else has used, with these options of {@code cluster start}. */
  public static Setup<QuarryCluster> fresh(String... options) {
    return new Setup<>(Setup.QUARRY, sandbox -> start(sandbox, options));
  }

  public static QuarryCluster start(Sandbox sandbox, String... options) throws Exception {
    QuarryCluster cluster = new QuarryCluster(sandbox);
    sandbox.own(cluster::stop);
    cluster.quarry("cluster", "start", options).finish();
    return cluster;
  }

  /** Starts the {@code quarry} command. */
  public Program quarry(Object... arguments) throws IOException {
    return sandbox.start(sandbox.projectFile("scripts/quarry"), arguments);
  }

  public ClusterFolder folder() {
    return folder;
  }

  public Profile profile() {
    return Profile.load(folder.root());
  }

  public ProcessHandle process(String node) throws IOException {
    return folder.node(node).process().orElseThrow(() -> new IOException(node + " is down"));
  }

  /** The nodes that run, and their task JVMs. */
  public List<ProcessHandle> processes() throws IOException {
    List<ProcessHandle> all = new ArrayList<>();
    for (NodeSpec node : folder.layout().nodes()) {
      folder.node(node.name()).process().map(Processes::tree).ifPresent(all::addAll);
    }
    return all;
  }

  public ProcessHandle leader() {
    return ProcessHandle.of(askLeader(ClusterProtocol.DESCRIBE).getPid()).orElseThrow();
  }

  /** One of the leading master's counters or gauges. */
  public double leaderMetric(String name) {
    return askLeader(ClusterProtocol.METRICS).getMetricsList().stream()
        .filter(metric -> metric.getName().equals(name))
        .findFirst()
        .orElseThrow()
        .getValue();
  }

  @Override
  public Sandbox sandbox() {
    return sandbox;
  }

  @Override
  public void put(Path local, String path) throws Exception {
    quarry("fs", "put", local, path).finish();
  }

  @Override
  public Program list(String folder) throws IOException {
    return quarry("fs", "ls", "-l", folder);
  }

  @Override
  public Program cat(String glob) throws IOException {
    return quarry("fs", "cat", glob);
  }

  @Override
  public void delete(String path) throws Exception {
    quarry("fs", "rm", "-r", "--skip-trash", path).finish();
  }

  @Override
  public void drive(String workload, Trial trial) throws Exception {
    sandbox.startDriver(QuarryDriver.class, workload).finish(trial::accept);
  }

  /** Like {@link #drive}, but reads go through the chunkservers, as from another host. */
  public void driveOverNetwork(String workload, Trial trial) throws Exception {
    sandbox.startDriver(QuarryDriver.class, workload, QuarryDriver.NETWORK).finish(trial::accept);
  }

  private <R extends MessageLite> R askLeader(Method<Nothing, R> question) {
    Nothing nothing = Nothing.getDefaultInstance();
    try (Masters masters = Masters.connect(profile())) {
      masters.call(ClusterProtocol.MEMBERS, nothing); // Only the leader answers this.
      return Futures.await(
          masters.transport().endpoint(masters.presumedLeader()).call(question, nothing));
    }
  }

  /** Asks before it kills, so that a profiler in a node can write its findings. */
  private void stop() throws IOException {
    if (folder.exists()) {
      List<ProcessHandle> running = processes();
      // The sandbox is closing, and takes no more programs.
      Process stop =
          new ProcessBuilder(
                  sandbox.projectFile("scripts/quarry").toString(),
                  "cluster",
                  "stop",
                  "--cluster=" + folder.root())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      Futures.awaitEnd(stop.onExit(), Duration.ofMinutes(1));
      running.forEach(Processes::killTree);
    }
  }
}
