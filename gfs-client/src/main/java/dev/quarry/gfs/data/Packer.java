package dev.quarry.gfs.data;

import dev.quarry.common.Backoff;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.wire.Packet;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Writes small files side by side into a shared chunk, so that a file costs no new Linux files and
 * concurrent files share their syncs. Thread-safe.
 */
public final class Packer implements AutoCloseable {
  /** An open chunk can be neither repaired nor collected, so it is not kept for long. */
  private static final Duration LONGEST_OPEN = Duration.ofSeconds(20);

  private final Session session;
  private final Map<Integer, Pack> packsByReplication = new HashMap<>();
  private final Map<Long, CompletableFuture<?>> finishingByChunk = new ConcurrentHashMap<>();

  /** A shared chunk. It is finished once it is retired and its last user has left. */
  private static final class Pack {
    final int replication;
    final ChunkWriter writer;
    final AtomicInteger users = new AtomicInteger(1);

    Pack(int replication, ChunkWriter writer) {
      this.replication = replication;
      this.writer = writer;
    }
  }

  private record Slot(Pack pack, CompletableFuture<Extent> written) {}

  public Packer(Session session) {
    this.session = session;
  }

  /** Makes the packet durable, and keeps its chunk alive while the caller commits its extent. */
  public <T> T write(Packet packet, int replication, Function<Extent, T> commit) {
    Backoff backoff = new Backoff(Session.PATIENCE);
    while (true) {
      Slot slot = append(packet, replication);
      try {
        Extent extent;
        try {
          extent = Futures.await(slot.written());
        } catch (QuarryException e) {
          retire(slot.pack());
          backoff.pause(e);
          continue;
        }
        return commit.apply(extent);
      } finally {
        leave(slot.pack());
      }
    }
  }

  /** Hands back the open chunks. The files in them are safe whether or not that works. */
  @Override
  public void close() {
    synchronized (packsByReplication) {
      List.copyOf(packsByReplication.values()).forEach(this::retire);
    }
    finishingByChunk.values().forEach(finish -> Futures.awaitEnd(finish, Duration.ofSeconds(2)));
  }

  private Slot append(Packet packet, int replication) {
    synchronized (packsByReplication) {
      Pack pack = packsByReplication.get(replication);
      if (pack == null || pack.writer.room() < packet.length()) {
        if (pack != null) {
          retire(pack);
        }
        pack = open(replication);
      }
      pack.users.incrementAndGet();
      return new Slot(pack, pack.writer.append(packet, ChunkWriter.Until.SYNCED));
    }
  }

  private Pack open(int replication) {
    Pack pack =
        new Pack(
            replication,
            session.allocate(AllocateRequest.newBuilder().setReplication(replication)));
    packsByReplication.put(replication, pack);
    // Not on the timer's thread: the lock may be held by a caller who waits for that timer.
    Futures.after(LONGEST_OPEN).thenRunAsync(() -> retire(pack));
    return pack;
  }

  private void retire(Pack pack) {
    synchronized (packsByReplication) {
      if (packsByReplication.remove(pack.replication, pack)) {
        leave(pack);
      }
    }
  }

  private void leave(Pack pack) {
    if (pack.users.decrementAndGet() == 0) {
      CompletableFuture<?> finish =
          pack.writer
              .append(Packet.EMPTY, ChunkWriter.Until.SEALED)
              .handle((extent, failure) -> List.of(pack.writer.finished()))
              .thenCompose(session::release);
      long chunk = pack.writer.chunk().getId();
      finishingByChunk.put(chunk, finish);
      finish.whenComplete((reply, failure) -> finishingByChunk.remove(chunk));
    }
  }
}
