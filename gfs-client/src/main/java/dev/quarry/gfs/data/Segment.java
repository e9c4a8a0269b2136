package dev.quarry.gfs.data;

import dev.quarry.common.Backoff;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.WriteRequest;
import dev.quarry.gfs.wire.Packet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One chunk's worth of a stream. It keeps each packet until that is durable. If a replica fails, it
 * seals the chunk and sends what is missing to a new one, so it may end up as several extents.
 */
final class Segment {
  /** Asking for a sync this often keeps the disks busy and lets buffers go. */
  private static final int SYNC_BYTES = 8 * Units.MB;

  private record Sent(Packet packet, ChunkWriter.Until until, CompletableFuture<Extent> written) {}

  private final Masters masters;
  private final Supplier<ChunkWriter> chunks;
  private final Deque<Sent> pending = new ArrayDeque<>();
  private final List<Extent> extents = new ArrayList<>();
  private final List<FinishedChunk> finished = new ArrayList<>();
  private ChunkWriter writer;
  private long room;
  private long durable;
  private int pendingBytes;
  private int unsyncedBytes;
  private boolean published;
  private @Nullable Backoff failing;

  Segment(Masters masters, Supplier<ChunkWriter> chunks) {
    this.masters = masters;
    this.chunks = chunks;
    this.writer = chunks.get();
    this.room = writer.room();
  }

  long room() {
    return room;
  }

  int pendingBytes() {
    return pendingBytes;
  }

  boolean isSettled() {
    return pending.isEmpty();
  }

  /** Takes over the packet. The segment is sealed by the one that fills it, if not before. */
  void send(Packet packet, ChunkWriter.Until wanted) {
    room -= packet.length();
    pendingBytes += packet.length();
    unsyncedBytes += packet.length();
    ChunkWriter.Until until = wanted;
    if (room == 0) {
      until = ChunkWriter.Until.SEALED;
    } else if (until == ChunkWriter.Until.WRITTEN && unsyncedBytes >= SYNC_BYTES) {
      until = ChunkWriter.Until.SYNCED;
    }
    unsyncedBytes = until == ChunkWriter.Until.WRITTEN ? unsyncedBytes : 0;
    pending.add(new Sent(packet, until, writer.append(packet, until)));
  }

  /** Waits for the oldest sync that was asked for, or recovers from a failure before it. */
  void awaitSync() {
    try {
      for (Sent sent : pending) {
        Extent extent = Futures.await(sent.written());
        if (sent.until() != ChunkWriter.Until.WRITTEN) {
          advanceTo(extent.getOffset() + extent.getLength());
          dropThrough(sent);
          failing = null;
          return;
        }
      }
    } catch (QuarryException e) {
      recover(e);
    }
  }

  /**
   * Adds what a settled segment has not told the master yet. Its current chunk either ends here or
   * becomes the file's tail.
   */
  void describe(WriteRequest.Builder request, boolean ends) {
    if (ends) {
      leaveChunk();
    } else if (!published && durable > 0) {
      request.setTail(writer.chunk().getId());
      published = true;
    }
    request.addAllExtents(extents).addAllFinished(finished);
    extents.clear();
    finished.clear();
  }

  /** Frees the buffers, and names the chunks that the master must be told to take back. */
  List<FinishedChunk> abandon() {
    pending.forEach(sent -> sent.packet().close());
    pending.clear();
    finished.add(writer.finished());
    return finished;
  }

  private void recover(QuarryException failure) {
    if (failing == null) {
      failing = new Backoff(Session.PATIENCE);
    }
    failing.pause(failure);
    // Readers may have seen more of a tail than we know to be durable, and must not see it shrink.
    if (published) {
      advanceTo(Tails.sealSafely(masters, writer.chunk(), failing).getLength());
    }
    ChunkWriter next = chunks.get();
    leaveChunk();
    writer = next;
    durable = 0;
    published = false;
    for (int i = pending.size(); i > 0; i--) {
      Sent sent = pending.remove();
      pending.add(
          new Sent(sent.packet(), sent.until(), writer.append(sent.packet(), sent.until())));
    }
  }

  /** Lets go of the packets below this length of the chunk, which is always where one ends. */
  private void advanceTo(long length) {
    while (durable < length) {
      Packet packet = pending.remove().packet();
      durable += packet.length();
      pendingBytes -= packet.length();
      packet.close();
    }
  }

  /** Drops the empty packets, which have no length to advance by, up to this one. */
  private void dropThrough(Sent last) {
    while (pending.contains(last)) {
      pending.remove().packet().close();
    }
  }

  private void leaveChunk() {
    if (durable > 0) {
      extents.add(writer.extent(0, durable));
    }
    finished.add(writer.finished());
  }
}
