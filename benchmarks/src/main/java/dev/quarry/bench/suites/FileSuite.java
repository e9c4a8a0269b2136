package dev.quarry.bench.suites;

import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.FileWorkloads;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.inputs.Digest;
import dev.quarry.bench.inputs.Inputs;
import dev.quarry.bench.systems.FileShell;
import dev.quarry.bench.systems.Hdfs;
import dev.quarry.bench.systems.PeerScript;
import dev.quarry.bench.systems.QuarryCluster;
import java.util.List;

/** The file system beside HDFS and SeaweedFS. */
public final class FileSuite {
  private static final String HDFS = Hdfs.SYNCED_NAME;
  private static final String UNSYNCED = Hdfs.UNSYNCED_NAME;
  private static final String SEAWEEDFS = "SeaweedFS";

  private final Inputs inputs;

  public FileSuite(Inputs inputs) {
    this.inputs = inputs;
  }

  public List<Benchmark> benchmarks() {
    return List.of(
        write(),
        reads("read", "Read 1 GiB from the page cache")
            .row(Row.of("direct read", Unit.MIB_PER_SECOND).beside(HDFS, "read").target(2))
            .row(Row.of("network read", Unit.MIB_PER_SECOND).beside(HDFS, "read").target(1)),
        reads("random-read", "Read 4 KiB at random offsets, in 8 threads")
            .row(Row.of("direct read", Unit.PER_SECOND).beside(HDFS, "read"))
            .row(Row.of("network read", Unit.PER_SECOND).beside(HDFS, "read").target(4)),
        append(),
        metadata(),
        smallFiles(4, 2),
        smallFiles(64, 1.5),
        putFolder());
  }

  private static Benchmark write() {
    Row row = Row.of("write", Unit.MIB_PER_SECOND);
    return new Benchmark("write", "Write 1 GiB to three replicas")
        .on(QuarryCluster.SHARED, drive("write"))
        .on(Hdfs.SYNCED, drive("write"))
        .on(Hdfs.UNSYNCED, drive("write"))
        .row(row.beside(HDFS).target(1.8))
        .row(row.beside(UNSYNCED));
  }

  private static Benchmark reads(String name, String description) {
    return new Benchmark(name, description)
        .on(QuarryCluster.SHARED, (quarry, trial) -> quarry.drive(name, trial.qualified("direct")))
        .on(
            QuarryCluster.SHARED,
            (quarry, trial) -> quarry.driveOverNetwork(name, trial.qualified("network")))
        .on(Hdfs.SYNCED, drive(name));
  }

  private static Benchmark append() {
    Row one = Row.of("one writer", Unit.PER_SECOND);
    Row many = Row.of("16 writers", Unit.PER_SECOND);
    return new Benchmark("append", "Append 1 KiB and sync: one writer, and 16 to one file")
        .on(QuarryCluster.SHARED, drive("append"))
        .on(QuarryCluster.SHARED, drive("shared-append"))
        .on(Hdfs.SYNCED, drive("append"))
        .on(Hdfs.UNSYNCED, drive("append"))
        .row(one.beside(HDFS).target(2))
        .row(one.beside(UNSYNCED))
        .row(many.beside(HDFS, one.figure()).target(10));
  }

  private static Benchmark metadata() {
    Benchmark benchmark =
        new Benchmark("metadata", "mkdir, create, stat, rename and delete, in 16 threads")
            .on(QuarryCluster.SHARED, drive("metadata"))
            .on(Hdfs.SYNCED, drive("metadata"));
    for (String step : List.of("mkdir", "create", "stat", "rename", "delete")) {
      benchmark.row(
          Row.of(step, Unit.PER_SECOND).beside(HDFS).target(step.equals("create") ? 5 : 2));
    }
    return benchmark;
  }

  /** With three masters, because they hold the bytes of the smallest files. */
  private static Benchmark smallFiles(int kib, double target) {
    String name = "files-" + kib + "k";
    Row write = Row.of("write", Unit.PER_SECOND);
    Row read = Row.of("read", Unit.PER_SECOND);
    return new Benchmark(name, "Write and read files of " + kib + " KiB, in 16 threads")
        .on(QuarryCluster.THREE_MASTERS, (quarry, trial) -> quarry.driveOverNetwork(name, trial))
        .on(Setup.bare(SEAWEEDFS), (sandbox, trial) -> seaweedFs(sandbox, kib, trial))
        .on(Hdfs.SYNCED, drive(name))
        .on(Hdfs.UNSYNCED, drive(name))
        .row(write.beside(SEAWEEDFS).target(target))
        .row(write.beside(HDFS))
        .row(write.beside(UNSYNCED))
        .row(read.beside(SEAWEEDFS).target(target))
        .row(read.beside(HDFS));
  }

  private static void seaweedFs(Sandbox sandbox, int kib, Trial trial) throws Exception {
    long files = Math.max(FileWorkloads.THREADS, sandbox.scaled(5000));
    new PeerScript(sandbox, "seaweedfs")
        .start(files, kib << 10, Driver.ROUNDS)
        .finish(trial::accept);
  }

  private Benchmark putFolder() {
    return new Benchmark("put-folder", "Put a folder of 5,000 files of 16 KB, from the shell")
        .on(QuarryCluster.SHARED, this::putFolder)
        .on(Hdfs.SYNCED, this::putFolder)
        .row(Row.of("time", Unit.SECONDS).beside(HDFS).target(6));
  }

  private void putFolder(FileShell shell, Trial trial) throws Exception {
    Inputs.Data folder = inputs.smallFiles();
    for (int round = 1; round <= Driver.ROUNDS; round++) {
      String path = "/folder-" + round;
      Driver.flushDisks();
      trial.record("time", Driver.seconds(() -> shell.put(folder.path(), path)));
      Driver.checkEqual(path, folder.digest(), shell.cat(path + "/*").read(Digest::ofLines));
    }
  }

  private static <S extends FileShell> Benchmark.Work<S> drive(String workload) {
    return (shell, trial) -> shell.drive(workload, trial);
  }
}
