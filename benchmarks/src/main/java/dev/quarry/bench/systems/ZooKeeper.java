package dev.quarry.bench.systems;

import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import java.util.List;

/** An ensemble of three members that sync their logs. */
public final class ZooKeeper {
  public static final String NAME = "ZooKeeper";

  /** Shared by benchmarks that break nothing. */
  public static final Setup<ZooKeeper> SHARED = fresh();

  private final PeerScript script;
  private final Program members;

  public ZooKeeper(Sandbox sandbox) throws Exception {
    script = PeerScript.installed(sandbox, "zookeeper");
    members = script.start("serve").awaitReady();
  }

  public static Setup<ZooKeeper> fresh() {
    return new Setup<>(NAME, ZooKeeper::new);
  }

  /** Runs a workload of the peer's {@code ZooKeeperDriver}. */
  public void drive(String workload, Trial trial) throws Exception {
    script.start("drive", workload).finish(trial::accept);
  }

  public List<ProcessHandle> members() {
    return members.handle().children().toList();
  }
}
