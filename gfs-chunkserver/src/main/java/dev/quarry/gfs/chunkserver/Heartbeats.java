package dev.quarry.gfs.chunkserver;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.common.QuarryException;
import dev.quarry.common.node.NodeContext;
import dev.quarry.gfs.proto.DeleteRequest;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.ReplicaReport;
import dev.quarry.gfs.proto.Space;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.MasterProtocol;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the leading master that this node is alive, and of every change to its replicas. */
final class Heartbeats implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofMillis(100);

  /** The master looks up a page under its lock, so pages are short. */
  private static final int PAGE = 1000;

  private final NodeContext node;
  private final ReplicaStore store;
  private final Semaphore wakeUps;

  private long registration;
  private long sequence;

  Heartbeats(NodeContext node, ReplicaStore store, Semaphore wakeUps) {
    this.node = node;
    this.store = store;
    this.wakeUps = wakeUps;
    node.server()
        .serve(
            ChunkProtocol.WAKE,
            (call, request) -> {
              wakeUps.release();
              return completedFuture(request);
            });
  }

  /** Runs until the thread is interrupted. */
  @Override
  public void run() {
    try {
      while (true) {
        Duration pause = RETRY;
        try {
          pause = beat() ? Duration.ZERO : INTERVAL;
        } catch (QuarryException e) {
          LOG.debug("A heartbeat failed", e);
          sequence = 0; // The master may have missed changes.
        }
        if (wakeUps.tryAcquire(pause.toMillis(), MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Deletes replicas, unless a new registration has begun. Its master may already count on them.
   */
  void delete(DeleteRequest request) {
    for (long chunk : request.getChunksList()) {
      synchronized (this) {
        if (request.getRegistration() != registration) {
          return;
        }
        store.delete(chunk);
      }
    }
  }

  private synchronized void registerAnew() {
    registration = ThreadLocalRandom.current().nextLong();
    store.markAllChanged();
  }

  /** Returns whether there is more to tell at once. */
  private boolean beat() {
    if (sequence == 0) {
      registerAnew();
    }
    Space space = store.checkDisks();
    List<ReplicaReport> changes = store.takeChanges(PAGE);
    Heartbeat heartbeat =
        Heartbeat.newBuilder()
            .setNode(node.info())
            .setRegistration(registration)
            .setSequence(sequence++)
            .setSpace(space)
            .addAllReplicas(changes)
            .setMore(changes.size() == PAGE)
            .build();
    if (node.masters().call(MasterProtocol.HEARTBEAT, heartbeat).getRegisterAgain()) {
      sequence = 0;
    }
    return sequence == 0 || heartbeat.getMore();
  }
}
