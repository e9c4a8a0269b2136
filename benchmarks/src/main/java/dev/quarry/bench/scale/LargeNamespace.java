package dev.quarry.bench.scale;

import com.google.common.collect.Iterables;
import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Processes;
import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Trial;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.systems.QuarryCluster;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.proto.PathRequest;
import dev.quarry.gfs.wire.MasterProtocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** What ten million files cost a master in memory, in time to restart, and in others' latency. */
public final class LargeNamespace {
  private static final int SERVERS = 10;
  private static final int REPLICAS = 3;
  private static final String MASTER = "master-1";
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final QuarryCluster cluster;
  private final Trial trial;
  private final long files;
  private final long inLargeFolder;
  private final Map<String, SimulatedChunkserver> servers = new HashMap<>();
  private final Masters masters;
  private final Gfs gfs;

  private LargeNamespace(QuarryCluster cluster, Trial trial) {
    this.cluster = cluster;
    this.trial = trial;
    this.files = cluster.sandbox().scaled(10_000_000);
    this.inLargeFolder = cluster.sandbox().scaled(1_000_000);
    this.masters = Masters.connect(cluster.profile());
    this.gfs = new Gfs(masters);
    cluster.sandbox().own(masters::close);
  }

  public static Benchmark benchmark() {
    Benchmark benchmark =
        new Benchmark("large-namespace", "A master with ten million files of one chunk each")
            .on(
                QuarryCluster.fresh("--workers", "1"),
                (cluster, trial) -> new LargeNamespace(cluster, trial).run())
            .row(Row.of("fill", Unit.PER_SECOND))
            .row(Row.of("resident once filled", Unit.MIB).target(1536))
            .row(Row.of("restart to first stat", Unit.SECONDS).target(10))
            .row(Row.of("restart to all replicas", Unit.SECONDS))
            .row(Row.of("resident after restart", Unit.MIB).target(1536));
    for (String step : List.of("list", "rename", "delete", "reclaim")) {
      benchmark.row(Row.of(step, Unit.SECONDS));
      benchmark.row(Row.of("others' worst during " + step, Unit.MILLISECONDS));
    }
    return benchmark;
  }

  private void run() throws Exception {
    simulateWorkers();
    fill();
    restart();
    besideAnotherClient(
        "list",
        () ->
            Driver.checkEqual("entries", inLargeFolder, (long) Iterables.size(gfs.list("/large"))));
    besideAnotherClient("rename", () -> gfs.rename("/large", "/moved"));
    Driver.checkEqual("entries moved", inLargeFolder, gfs.stat("/moved").entries());
    besideAnotherClient("delete", () -> gfs.delete("/moved", true));
    Callable<Boolean> reclaimed =
        () ->
            servers.values().stream().mapToLong(SimulatedChunkserver::deletions).sum()
                >= REPLICAS * inLargeFolder;
    besideAnotherClient("reclaim", () -> Driver.await("replicas are deleted", PATIENCE, reclaimed));
  }

  /** The first takes the name of the real worker that every new cluster has. */
  private void simulateWorkers() throws Exception {
    Processes.killTree(cluster.process("worker-1"));
    for (int i = 1; i <= SERVERS; i++) {
      SimulatedChunkserver server =
          new SimulatedChunkserver(
              "worker-" + i, "rack-" + i % 2, cluster.folder().key(), masters.addresses());
      servers.put("worker-" + i, cluster.sandbox().own(server));
    }
    awaitReports();
  }

  private void fill() throws Exception {
    LongFunction<String> pathOf =
        n ->
            (n < inLargeFolder ? "/large" : "/data/" + n / 1_000_000 + "/" + n / 1000)
                + "/part-"
                + n;
    Filler filler = new Filler(masters, servers);
    trial.record("fill", files / Driver.seconds(() -> filler.fill(files, pathOf)));
    awaitReports();
    Driver.checkEqual("bytes", files * SimulatedChunkserver.CHUNK_BYTES, gfs.stat("/").length());
    trial.record("resident once filled", Processes.residentMib(List.of(cluster.process(MASTER))));
  }

  private void restart() throws Exception {
    Processes.killTree(cluster.process(MASTER));
    Set<Long> before =
        servers.values().stream()
            .map(SimulatedChunkserver::registration)
            .collect(Collectors.toSet());
    long began = System.nanoTime();
    Program master = cluster.quarry("node", "run", MASTER);
    Driver.await("the master serves", PATIENCE, () -> answersStat("/large/part-0"));
    trial.record("restart to first stat", (System.nanoTime() - began) / 1e9);
    Driver.await(
        "all register again",
        PATIENCE,
        () -> servers.values().stream().noneMatch(s -> before.contains(s.registration())));
    awaitReports();
    trial.record("restart to all replicas", (System.nanoTime() - began) / 1e9);
    trial.record("resident after restart", Processes.residentMib(List.of(master.handle())));
    Driver.checkEqual("replicas", REPLICAS, gfs.locate("/large/part-0").get(0).nodes().size());
  }

  /** Asks once, since a client's pauses between retries would blur the time. */
  private boolean answersStat(String path) {
    PathRequest request = PathRequest.newBuilder().setPath(path).build();
    try {
      Endpoint master = masters.transport().endpoint(masters.presumedLeader());
      return Futures.await(master.call(MasterProtocol.STAT, request)).getLength() > 0;
    } catch (QuarryException notYet) {
      return false;
    }
  }

  private void awaitReports() throws Exception {
    Driver.await(
        "all replicas are reported",
        PATIENCE,
        () -> servers.values().stream().allMatch(SimulatedChunkserver::hasReported));
  }

  /** Times some work, and the slowest change that another client makes meanwhile. */
  private void besideAnotherClient(String step, Driver.Action work) throws Exception {
    try (Gfs other = Gfs.connect(cluster.profile())) {
      other.mkdirs("/other");
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Double> worst =
          Futures.supply(task -> new Thread(task).start(), () -> worstLatency(other, done));
      try {
        trial.record(step, Driver.seconds(work));
      } finally {
        done.set(true);
      }
      trial.record("others' worst during " + step, 1000 * Futures.await(worst));
    }
  }

  private static double worstLatency(Gfs client, AtomicBoolean done) throws Exception {
    double worst = 0;
    do {
      worst = Math.max(worst, Driver.seconds(() -> client.mkdirs("/other/probe")));
      worst = Math.max(worst, Driver.seconds(() -> client.delete("/other/probe", false)));
    } while (!done.get());
    return worst;
  }
}
