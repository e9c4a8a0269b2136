package dev.quarry.cli.node;

import com.google.common.util.concurrent.Service;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.settings.Setting;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.StoreSettings;
import dev.quarry.consensus.cluster.Membership;
import dev.quarry.gfs.chunkserver.ChunkServer;
import dev.quarry.gfs.chunkserver.ChunkServerSettings;
import dev.quarry.gfs.master.GfsMaster;
import dev.quarry.gfs.master.GfsSettings;
import dev.quarry.lock.server.LockService;
import dev.quarry.lock.server.LockSettings;
import dev.quarry.mr.master.JobMaster;
import dev.quarry.mr.master.JobMasterSettings;
import dev.quarry.mr.worker.TaskWorker;
import dev.quarry.mr.worker.TaskWorkerSettings;
import java.util.ArrayList;
import java.util.List;

/** Which services run where. Adding a system to Quarry takes a line in each list. */
public final class Roles {
  private Roles() {}

  /** Every setting, in the order in which they are shown. */
  public static List<Setting<?>> settings() {
    List<Setting<?>> all = new ArrayList<>();
    all.addAll(StoreSettings.ALL);
    all.addAll(GfsSettings.ALL);
    all.addAll(ChunkServerSettings.ALL);
    all.addAll(LockSettings.ALL);
    all.addAll(JobMasterSettings.ALL);
    all.addAll(TaskWorkerSettings.ALL);
    return all;
  }

  /**
   * A master's services. Each that hands out work names itself to {@link Membership#awaitWorkers}.
   */
  static List<Service> master(NodeContext node, Store store, Membership membership) {
    List<Service> services = new ArrayList<>();
    GfsMaster files = new GfsMaster(node, store);
    membership.awaitWorkers("file system", files::knowsWorker);
    services.add(files);
    services.add(new LockService(node, store));
    JobMaster jobs = new JobMaster(node, store);
    membership.awaitWorkers("job scheduler", jobs::knowsWorker);
    services.add(jobs);
    return services;
  }

  /** A worker's services. They start in this order, and stop in the opposite one. */
  static List<Service> worker(NodeContext node) {
    List<Service> services = new ArrayList<>();
    services.add(new ChunkServer(node));
    services.add(new TaskWorker(node, TaskJava.command()));
    return services;
  }
}
