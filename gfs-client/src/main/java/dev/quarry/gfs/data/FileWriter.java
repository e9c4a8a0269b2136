package dev.quarry.gfs.data;

import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.Destination;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.ReleaseRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.proto.WriteRequest;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.gfs.wire.Packet;
import dev.quarry.gfs.wire.PacketBuilder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream of packets into a file. It goes on to the next chunk while earlier ones are still
 * syncing, and commits their extents in order. Until it publishes, the file is a nameless draft.
 */
public final class FileWriter {
  /** The most that is held for resending. It is well above the distance between two syncs. */
  private static final int WINDOW_BYTES = 24 * Units.MB;

  private final Session session;
  private final Packer packer;
  private final Destination destination;
  private final Deque<Segment> segments = new ArrayDeque<>();
  private long file;
  private long sent;
  private long committed;
  private boolean published;

  public FileWriter(Session session, Packer packer, Destination destination) {
    this.session = session;
    this.packer = packer;
    this.destination = destination;
  }

  /** The most that the next packet may hold. */
  public int packetLimit() {
    Segment open = openSegment();
    return (int) Math.min(open == null ? Long.MAX_VALUE : open.room(), GfsLimits.PIECE_BYTES);
  }

  /** Takes over a packet. It blocks while too much is not yet durable. */
  public void send(Packet packet) {
    enqueue(packet, ChunkWriter.Until.WRITTEN);
    while (segments.stream().mapToInt(Segment::pendingBytes).sum() > WINDOW_BYTES) {
      segments.element().awaitSync();
      commitFilledSegments();
    }
  }

  /** Takes over a packet, and returns once all that was sent is durable and published. */
  public void sync(Packet packet) {
    enqueue(packet, ChunkWriter.Until.SYNCED);
    WriteRequest.Builder request = settle(false);
    if (!published || request.getTail() != 0 || request.getFinishedCount() > 0) {
      commit(request.setPublish(!published));
    }
  }

  /** Takes over the last bytes, and returns once the file is durable, published and closed. */
  public WriteReply close(PacketBuilder rest) {
    if (sent > 0 || rest.isFull()) {
      enqueue(rest.finish(), ChunkWriter.Until.SEALED);
      return closeWith(settle(true));
    } else if (rest.length() > GfsLimits.INLINE_BYTES) {
      try (Packet packet = rest.finish()) {
        return packer.write(
            packet,
            destination.getReplication(),
            extent -> closeWith(WriteRequest.newBuilder().addExtents(extent)));
      }
    }
    try (rest) {
      WriteRequest.Builder request = WriteRequest.newBuilder();
      if (rest.length() > 0) {
        request.addExtents(Extent.newBuilder().setLength(rest.length()).setData(rest.onlyBlock()));
      }
      return closeWith(request);
    }
  }

  /** Drops a draft. A published file keeps what is durable. Expiry does the same if this fails. */
  public void abort() {
    List<FinishedChunk> chunks = new ArrayList<>();
    segments.forEach(segment -> chunks.addAll(segment.abandon()));
    segments.clear();
    if (file != 0 || !chunks.isEmpty()) {
      ReleaseRequest request =
          ReleaseRequest.newBuilder()
              .setSession(session.id())
              .addAllFinished(chunks)
              .setFile(file)
              .build();
      Futures.awaitEnd(
          session.masters().callAsync(MasterProtocol.RELEASE, request), Duration.ofSeconds(2));
    }
  }

  private @Nullable Segment openSegment() {
    Segment last = segments.peekLast();
    return last != null && last.room() > 0 ? last : null;
  }

  private void enqueue(Packet packet, ChunkWriter.Until until) {
    Segment segment = openSegment();
    if (segment == null) {
      try {
        if (packet.length() == 0) {
          packet.close();
          return;
        }
        segment = new Segment(session.masters(), this::allocate);
      } catch (QuarryException e) {
        packet.close();
        throw e;
      }
      segments.add(segment);
    }
    sent += packet.length();
    segment.send(packet, until);
  }

  private ChunkWriter allocate() {
    AllocateRequest.Builder request =
        AllocateRequest.newBuilder().setReplication(destination.getReplication());
    return session.allocate(
        published ? request : request.setCheck(destination).setBytesSoFar(sent));
  }

  private void commitFilledSegments() {
    while (segments.size() > 1 && segments.element().isSettled()) {
      WriteRequest.Builder request = WriteRequest.newBuilder();
      segments.remove().describe(request, true);
      commit(request);
    }
  }

  private WriteRequest.Builder settle(boolean closing) {
    for (Segment segment : segments) {
      while (!segment.isSettled()) {
        segment.awaitSync();
      }
    }
    WriteRequest.Builder request = WriteRequest.newBuilder();
    segments.forEach(segment -> segment.describe(request, closing || segment.room() == 0));
    segments.removeIf(segment -> closing || segment.room() == 0);
    return request;
  }

  private WriteReply closeWith(WriteRequest.Builder request) {
    return commit(request.setPublish(!published).setClose(true));
  }

  private WriteReply commit(WriteRequest.Builder request) {
    try {
      WriteReply reply =
          session.write(request.setFile(file).setOffset(committed).setDestination(destination));
      file = reply.getFile();
      committed += request.getExtentsList().stream().mapToLong(Extent::getLength).sum();
      published |= request.getPublish();
      return reply;
    } catch (QuarryException e) {
      if (request.getFinishedCount() > 0) {
        session.release(request.getFinishedList());
      }
      throw e;
    }
  }
}
