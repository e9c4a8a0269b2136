package dev.quarry.bench.suites;

import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Processes;
import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.inputs.Digest;
import dev.quarry.bench.inputs.Inputs;
import dev.quarry.bench.inputs.Text;
import dev.quarry.bench.systems.FileShell;
import dev.quarry.bench.systems.Hdfs;
import dev.quarry.bench.systems.PeerScript;
import dev.quarry.bench.systems.QuarryCluster;
import dev.quarry.bench.systems.ZooKeeper;
import dev.quarry.common.Futures;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** What a user meets before any real work: starting, typing a command, and leaving it running. */
public final class EverydaySuite {
  private static final String HADOOP = "HDFS, YARN, ZooKeeper";
  private static final int LISTINGS = 7;
  private static final Duration IDLE = Duration.ofSeconds(15);

  private final Inputs inputs;

  public EverydaySuite(Inputs inputs) {
    this.inputs = inputs;
  }

  public List<Benchmark> benchmarks() {
    return List.of(
        new Benchmark("start", "From no cluster to the first file written")
            .onEachNew(
                () -> Setup.bare(Setup.QUARRY),
                (sandbox, trial) -> start(() -> QuarryCluster.start(sandbox), trial))
            .onEachNew(
                () -> new Setup<>(Hdfs.SYNCED_NAME, Hdfs::script),
                (script, trial) -> start(() -> Hdfs.start(script, true), trial))
            .row(Row.of("time", Unit.SECONDS).beside(Hdfs.SYNCED_NAME).target(3)),
        new Benchmark("ls", "List a small folder, from the shell")
            .on(QuarryCluster.SHARED, this::list)
            .on(Hdfs.SYNCED, this::list)
            .row(Row.of("time", Unit.SECONDS).beside(Hdfs.SYNCED_NAME).target(2)),
        new Benchmark("idle-memory", "Resident memory of a cluster that rests after a small job")
            .on(QuarryCluster.fresh(), this::idleQuarry)
            .on(new Setup<>(HADOOP, Hdfs::script), this::idleHadoop)
            .row(Row.of("resident", Unit.MIB).beside(HADOOP).target(3)));
  }

  private void start(Callable<FileShell> starter, Trial trial) throws Exception {
    Path file = inputs.smallText().file();
    Driver.flushDisks();
    long began = System.nanoTime();
    FileShell shell = starter.call();
    shell.put(file, "/first");
    trial.record("time", (System.nanoTime() - began) / 1e9);
    byte[] stored = shell.cat("/first").read(InputStream::readAllBytes);
    Driver.check(Arrays.equals(stored, Files.readAllBytes(file)), "read wrong bytes");
  }

  private void list(FileShell shell, Trial trial) throws Exception {
    Path folder = Files.createDirectory(shell.sandbox().folder().resolve("listed"));
    for (int i = 0; i < 10; i++) {
      Files.writeString(folder.resolve("entry-" + i), "text");
    }
    shell.put(folder, "/listed");
    for (int round = 0; round < LISTINGS; round++) {
      List<String> lines = new ArrayList<>();
      trial.record("time", Driver.seconds(() -> shell.list("/listed").finish(lines::add)));
      Driver.checkEqual("entries", 10L, lines.stream().filter(l -> l.contains("entry-")).count());
    }
  }

  private void idleQuarry(QuarryCluster quarry, Trial trial) throws Exception {
    Text text = inputs.smallText();
    quarry.put(text.file(), "/in");
    quarry.quarry("job", "run", "wordcount", "--input", "/in", "--output", "/out").finish();
    Driver.checkEqual("counts", text.counts(), quarry.cat("/out/part-*").read(Digest::ofLines));
    rest(quarry.sandbox());
    trial.record("resident", Processes.residentMib(quarry.processes()));
  }

  /** Counts one ZooKeeper member, as Quarry has one master here. */
  private void idleHadoop(PeerScript hadoop, Trial trial) throws Exception {
    Program daemons = hadoop.start("serve-yarn", inputs.smallText().file()).awaitReady();
    ProcessHandle member = new ZooKeeper(hadoop.sandbox()).members().get(0);
    rest(hadoop.sandbox());
    List<ProcessHandle> all =
        Stream.concat(daemons.handle().children(), Stream.of(member)).toList();
    trial.record("resident", Processes.residentMib(all));
  }

  /** The time at rest is part of what is measured. */
  private static void rest(Sandbox sandbox) {
    Futures.await(Futures.after(Duration.ofMillis(sandbox.scaled(IDLE.toMillis()))));
  }
}
