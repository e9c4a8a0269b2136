package dev.quarry.gfs.chunkserver;

import com.google.common.util.concurrent.AbstractIdleService;
import com.google.protobuf.MessageLite;
import dev.quarry.common.Futures;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.gfs.data.Rewriter;
import dev.quarry.gfs.wire.ChunkProtocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** The chunkserver role of a node. */
public final class ChunkServer extends AbstractIdleService {
  private static final int THREADS_PER_DISK = 16;
  private static final int UPKEEP_THREADS = 8;

  private final ReplicaStore store;
  private final AppendService appends;
  private final ReadService reads;
  private final Scrubber scrubber;
  private final Thread heartbeats;
  private final ExecutorService diskThreads;
  private final ExecutorService upkeepThreads = Threads.pool("chunk-upkeep", UPKEEP_THREADS);
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(2, Threads.factory("chunk-timer"));

  @FunctionalInterface
  private interface Chore {
    void run() throws IOException;
  }

  /** Opens the disks, and refuses any that belongs to another cluster, node or format. */
  public ChunkServer(NodeContext node) {
    String name = node.info().getName();
    String owner =
        HexFormat.of().formatHex(node.key().sign("disk", new byte[0]).substring(16).toByteArray());
    Semaphore changes = new Semaphore(0);
    store =
        new ReplicaStore(
            node.disks().stream().map(disk -> disk.resolve("chunks")).toList(),
            "cluster " + owner + "\nnode " + name + "\n",
            node.settings().get(ChunkServerSettings.DISK_RESERVE),
            changes::release);
    diskThreads = Threads.pool("chunk-disk", THREADS_PER_DISK * node.disks().size());
    appends = new AppendService(node, store, diskThreads);
    scrubber = new Scrubber(node, store, upkeepThreads);
    Heartbeats beats = new Heartbeats(node, store, changes);
    heartbeats = Threads.factory("chunk-heartbeat").newThread(beats);
    reads = new ReadService(node, store);
    reads.serveOn(node.server(), diskThreads);
    Copier copier = new Copier(node, store);
    Rewriter rewriter = new Rewriter(node.masters(), node.info().getAddress());
    serveAsUpkeep(node, ChunkProtocol.COPY, request -> () -> copier.copy(request));
    serveAsUpkeep(node, ChunkProtocol.COMPACT, request -> () -> rewriter.compact(request));
    serveAsUpkeep(node, ChunkProtocol.DELETE, request -> () -> beats.delete(request));
  }

  @Override
  protected void startUp() {
    heartbeats.start();
    repeat(Duration.ofSeconds(10), appends::sealIdleReplicas);
    repeat(Duration.ofSeconds(5), reads::closeIdleFiles);
    repeat(scrubber.period(), scrubber::scrubOverdue);
  }

  @Override
  protected void shutDown() throws IOException {
    heartbeats.interrupt();
    timer.shutdownNow();
    upkeepThreads.shutdownNow();
    store.close();
    diskThreads.shutdown();
  }

  private <Q extends MessageLite> void serveAsUpkeep(
      NodeContext node, Method<Q, Nothing> method, Function<Q, Chore> chores) {
    node.server()
        .serve(
            method,
            (call, request) ->
                Futures.supply(
                    upkeepThreads,
                    () -> {
                      chores.apply(request).run();
                      return Nothing.getDefaultInstance();
                    }));
  }

  private void repeat(Duration interval, Chore chore) {
    Threads.repeat(
        timer,
        interval,
        () -> {
          try {
            chore.run();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
