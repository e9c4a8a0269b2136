package dev.quarry.bench.suites;

import dev.quarry.bench.clients.QuarryLocks;
import dev.quarry.bench.driver.LockWorkloads;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.systems.QuarryCluster;
import dev.quarry.bench.systems.ZooKeeper;
import java.util.List;

/** The lock service on three masters, beside three members of ZooKeeper with Curator's mutex. */
public final class LockSuite {
  private LockSuite() {}

  public static List<Benchmark> benchmarks() {
    return List.of(
        benchmark("lock-writes", "Write files of 100 bytes, from 16 clients", 2),
        benchmark("lock-own", "Lock and unlock: 16 clients, a lock each", 2),
        benchmark("lock-reads", "Linearizable reads with no cache, from 16 clients", 3),
        benchmark("lock-alone", "Lock and unlock: one client", 1),
        benchmark("lock-contended", "Lock and unlock: 16 clients on one lock", 1));
  }

  private static Benchmark benchmark(String name, String description, double target) {
    return new Benchmark(name, description)
        .on(
            QuarryCluster.THREE_MASTERS,
            (quarry, trial) ->
                quarry.sandbox().startDriver(QuarryLocks.class, name).finish(trial::accept))
        .on(ZooKeeper.SHARED, (zooKeeper, trial) -> zooKeeper.drive(name, trial))
        .row(Row.of(LockWorkloads.FIGURE, Unit.PER_SECOND).beside(ZooKeeper.NAME).target(target));
  }
}
