import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.LockWorkloads;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.zookeeper.ZooKeeper;

/** One ZooKeeper session. Files go through the plain client, and locks through Curator's mutex. */
record CuratorLocks(CuratorFramework session) implements LockWorkloads.Client {
  @Override
  public void create(String path, byte[] value) throws Exception {
    session.create().forPath(path, value);
  }

  @Override
  public void write(String path, byte[] value) throws Exception {
    plain().setData(path, value, -1);
  }

  /**
   * A read alone may be stale. The sync is sent ahead of it, and costs no round trip of its own.
   */
  @Override
  public byte[] read(String path) throws Exception {
    CompletableFuture<Integer> synced = new CompletableFuture<>();
    plain().sync(path, (code, name, context) -> synced.complete(code), null);
    byte[] value = plain().getData(path, false, null);
    Driver.check(synced.get() == 0, "a sync failed");
    return value;
  }

  @Override
  public void whileLocked(String path, Driver.Action work) throws Exception {
    InterProcessMutex lock = new InterProcessMutex(session, path);
    lock.acquire();
    try {
      work.run();
    } finally {
      lock.release();
    }
  }

  private ZooKeeper plain() throws Exception {
    return session.getZookeeperClient().getZooKeeper();
  }
}
