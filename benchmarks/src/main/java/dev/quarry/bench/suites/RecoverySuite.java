package dev.quarry.bench.suites;

import dev.quarry.bench.clients.GfsFiles;
import dev.quarry.bench.clients.QuarryDriver;
import dev.quarry.bench.driver.Content;
import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.Load;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Processes;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.systems.QuarryCluster;
import dev.quarry.bench.systems.ZooKeeper;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.proto.ClusterReport;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** How soon a cluster gets over the death of a node. */
public final class RecoverySuite {
  private static final String DISK = "the disk";
  private static final String FILE = "/repaired";
  private static final long FILE_MIB = 2048;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private RecoverySuite() {}

  public static List<Benchmark> benchmarks() {
    return List.of(
        new Benchmark("failover", "From kill -9 of the leading master until 16 clients write again")
            .onEachNew(() -> QuarryCluster.fresh("--masters", "3"), RecoverySuite::failover)
            .on(QuarryCluster.THREE_MASTERS, RecoverySuite::electionsWhileBusy)
            .onEachNew(ZooKeeper::fresh, (zooKeeper, trial) -> zooKeeper.drive("failover", trial))
            .row(Row.of("last client", Unit.SECONDS).beside(ZooKeeper.NAME).target(2))
            .row(Row.of("median client", Unit.SECONDS).beside(ZooKeeper.NAME))
            .row(Row.of("false elections", Unit.COUNT).target(0)),
        new Benchmark("repair", "Copy a lost worker's chunks, once it is declared dead")
            .onEachNew(
                () -> QuarryCluster.fresh("--workers", "4", "--set", "gfs.dead-after=5s"),
                RecoverySuite::repair)
            .onEachNew(() -> Setup.bare(DISK), RecoverySuite::writeToDisk)
            .row(Row.of("rate", Unit.MIB_PER_SECOND).beside(DISK).target(0.6)));
  }

  private static void failover(QuarryCluster quarry, Trial trial) throws Exception {
    long leader = quarry.leader().pid();
    quarry.sandbox().startDriver(QuarryDriver.class, "failover", leader).finish(trial::accept);
  }

  private static void electionsWhileBusy(QuarryCluster quarry, Trial trial) throws Exception {
    double term = quarry.leaderMetric("store.term");
    quarry.drive("busy", trial);
    trial.record("false elections", quarry.leaderMetric("store.term") - term);
  }

  private static void repair(QuarryCluster quarry, Trial trial) throws Exception {
    long length = quarry.sandbox().scaled(FILE_MIB) * Content.MIB;
    try (Gfs gfs = Gfs.connect(quarry.profile())) {
      Content.writeFile(new GfsFiles(gfs), FILE, length);
      List<FileExtent> extents = gfs.locate(FILE);
      String victim = extents.get(0).nodes().get(0).getName();
      long lost = extents.stream().filter(e -> isOn(e, victim)).mapToLong(FileExtent::length).sum();
      Driver.flushDisks();
      Processes.killTree(quarry.process(victim));
      Driver.await(victim + " is declared dead", PATIENCE, () -> isDead(gfs, victim));
      Callable<Boolean> whole = () -> isWhole(gfs.locate(FILE), victim);
      double seconds = Driver.seconds(() -> Driver.await("all is repaired", PATIENCE, whole));
      trial.record("rate", lost / seconds / Content.MIB);
      List<FileExtent> verified = gfs.admin().verify(FILE, new ConcurrentHashMap<>());
      Driver.check(isWhole(verified, victim), "a replica is damaged");
      Content.checkFile(new GfsFiles(gfs), FILE, length);
    }
  }

  private static boolean isDead(Gfs gfs, String node) {
    return gfs.admin().report().getServersList().stream()
        .filter(server -> server.getNode().getName().equals(node))
        .anyMatch(server -> server.getState() == ClusterReport.Server.State.DEAD);
  }

  private static boolean isWhole(List<FileExtent> extents, String victim) {
    return extents.stream()
        .allMatch(e -> e.nodes().size() >= e.wantedReplicas() && !isOn(e, victim));
  }

  private static boolean isOn(FileExtent extent, String node) {
    return extent.nodes().stream().anyMatch(holder -> holder.getName().equals(node));
  }

  /** Writes and syncs files of a chunk's size, two at a time, so that the disk is never idle. */
  private static void writeToDisk(Sandbox sandbox, Trial trial) throws Exception {
    int chunkMib = 64;
    byte[] bytes = new byte[Content.MIB];
    ThreadLocalRandom.current().nextBytes(bytes);
    ByteBuffer piece = ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    Driver.flushDisks();
    Load.Result written =
        Load.times(
            (int) sandbox.scaled(12),
            2,
            (thread, index) -> {
              Path path = Files.createFile(sandbox.folder().resolve(thread + "-" + index));
              try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                for (int mib = 0; mib < chunkMib; mib++) {
                  Driver.check(file.write(piece.duplicate()) == bytes.length, "a short write");
                }
                file.force(false);
              }
            });
    trial.record("rate", written.perSecond() * chunkMib);
  }
}
