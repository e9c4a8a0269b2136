package dev.quarry.gfs.chunkserver;

import com.codahale.metrics.Counter;
import com.google.common.util.concurrent.RateLimiter;
import dev.quarry.common.Futures;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.VerifyReply;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.Grants;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;

/** Finds damaged replicas: those that readers suspect, and in time all the others. */
final class Scrubber {
  private final ReplicaStore store;
  private final Duration interval;
  private final RateLimiter kilobytes;
  private final Counter damaged;

  Scrubber(NodeContext node, ReplicaStore store, Executor threads) {
    this.store = store;
    this.interval = node.settings().get(ChunkServerSettings.SCRUB_INTERVAL);
    long rate = node.settings().get(ChunkServerSettings.SCRUB_RATE);
    this.kilobytes = RateLimiter.create((double) rate / Units.KB);
    this.damaged = node.metrics().counter("chunkserver.damaged-replicas");
    Grants grants = new Grants(node.key());
    node.server()
        .serve(
            ChunkProtocol.VERIFY,
            (call, request) -> {
              Replica replica = store.get(grants.current(request.getGrant()).getChunk());
              return Futures.supply(
                  threads, () -> VerifyReply.newBuilder().setIntact(verify(replica)).build());
            });
  }

  /** How often to call {@link #scrubOverdue}. */
  Duration period() {
    return interval.dividedBy(8);
  }

  /** A file's modification time says when it was last checked, so restarts put nothing off. */
  void scrubOverdue() throws IOException {
    for (Replica replica : store.all()) {
      long age = System.currentTimeMillis() - replica.path().toFile().lastModified();
      if (replica.open() == null && age > interval.toMillis()) {
        kilobytes.acquire((int) (replica.name().length() / Units.KB) + 1);
        if (verify(replica)) {
          Files.setLastModifiedTime(replica.path(), FileTime.from(Instant.now()));
        }
      }
    }
  }

  private boolean verify(Replica replica) throws IOException {
    if (replica.name().kind() == ReplicaName.Kind.DAMAGED) {
      return false;
    }
    if (readsWhole(replica)) {
      return true;
    }
    damaged.inc();
    try {
      store.seal(replica);
      store.markDamaged(replica);
    } catch (NoSuchFileException e) {
      store.remove(replica);
    }
    return false;
  }

  private static boolean readsWhole(Replica replica) throws IOException {
    OpenReplica open = replica.open();
    long length = open != null ? open.acknowledged() : replica.name().length();
    FileChannel file;
    try {
      file = replica.openFile();
    } catch (NoSuchFileException e) {
      return false; // Any other failure to open says nothing about the replica.
    }
    try (file) {
      return ReplicaFormat.hasHeader(file, replica.name().chunk())
          && new BlockScan(length).through(file).reachedLimit();
    } catch (ClosedChannelException e) {
      throw e; // The node is stopping.
    } catch (IOException e) {
      replica.disk().probe();
      return false;
    }
  }
}
