import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.Failover;
import dev.quarry.bench.driver.LockWorkloads;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** Runs a workload on ZooKeeper. Members are numbered from 1, and listen on the port plus that. */
public record ZooKeeperDriver(int port, int leader) {
  private static final byte[] VALUE = new byte[100];

  public static void main(String[] args) {
    ZooKeeperDriver driver =
        new ZooKeeperDriver(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    Driver.exitAfter(() -> driver.run(args[0]));
  }

  private void run(String workload) throws Exception {
    switch (workload) {
      case "failover" -> failover();
      // The first client talks to the leader, and the others go round the members.
      default ->
          LockWorkloads.run(
              workload,
              client -> new CuratorLocks(connect(address((leader - 1 + client) % 3 + 1))));
    }
  }

  private void failover() throws Exception {
    List<ZooKeeper> sessions = new ArrayList<>();
    for (int client = 0; client < Failover.CLIENTS; client++) {
      CuratorFramework session = connect(String.join(",", address(1), address(2), address(3)));
      session.create().forPath("/client-" + client, VALUE);
      sessions.add(session.getZookeeperClient().getZooKeeper());
    }
    String pid = Files.readString(Driver.dataFolder().resolve("member-" + leader + ".pid"));
    Failover.measure(
        ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow(),
        (client, index) ->
            Driver.await(
                "a write succeeds",
                Duration.ofMinutes(1),
                () -> tryWrite(sessions.get(client), "/client-" + client, index)));
  }

  private static boolean tryWrite(ZooKeeper session, String path, int earlierWrites)
      throws Exception {
    try {
      Driver.check(
          session.setData(path, VALUE, -1).getVersion() > earlierWrites, "a write was lost");
      return true;
    } catch (KeeperException.ConnectionLossException reconnecting) {
      return false;
    }
  }

  private static CuratorFramework connect(String addresses) {
    CuratorFramework session =
        CuratorFrameworkFactory.builder()
            .connectString(addresses)
            .ensembleTracker(false)
            .retryPolicy(new RetryNTimes(20, 50))
            .build();
    session.start();
    return session;
  }

  private String address(int member) {
    return "127.0.0.1:" + (port + member);
  }
}
