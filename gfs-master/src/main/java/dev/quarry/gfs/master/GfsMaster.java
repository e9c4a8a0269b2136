package dev.quarry.gfs.master;

import com.google.common.util.concurrent.AbstractIdleService;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Store;
import dev.quarry.gfs.master.fleet.Roster;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.concurrent.ExecutorService;

/** The GFS master role of a node. It serves while the store's member in this node leads. */
public final class GfsMaster extends AbstractIdleService {
  private static final int SNAPSHOT_THREADS = 8;

  private final Master master;
  private final Thread upkeepThread;
  private final ExecutorService snapshotThreads = Threads.pool("gfs-snapshot", SNAPSHOT_THREADS);

  public GfsMaster(NodeContext node, Store store) {
    master = new Master(node, store);
    Sealer sealer = new Sealer(master);
    Upkeep upkeep = new Upkeep(master, sealer);
    upkeepThread = Threads.factory("gfs-upkeep").newThread(upkeep);
    RpcServer server = node.server();
    new LookupService(master).serveOn(server);
    new EditService(master, sealer).serveOn(server);
    new WriteService(master, sealer).serveOn(server);
    new FleetService(master, upkeep::wake).serveOn(server);
    server.serve(MasterProtocol.APPEND_TARGET, new AppendTargets(master, sealer)::find);
    server.serve(
        MasterProtocol.SNAPSHOT, new SnapshotService(master, sealer, snapshotThreads)::snapshot);
    store.addListener(master);
  }

  /** Whether the node's chunkserver is up and known to this leader. It needs the store's lock. */
  public boolean knowsWorker(String name) {
    Roster roster = master.fleet().roster();
    Server server = roster.named(name);
    return server != null && roster.isUp(server);
  }

  @Override
  protected void startUp() {
    upkeepThread.start();
  }

  @Override
  protected void shutDown() {
    upkeepThread.interrupt();
    snapshotThreads.shutdownNow();
  }
}
