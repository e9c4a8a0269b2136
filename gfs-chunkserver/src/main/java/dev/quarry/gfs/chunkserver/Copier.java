package dev.quarry.gfs.chunkserver;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Meter;
import com.google.common.util.concurrent.RateLimiter;
import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Reply;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.CopyRequest;
import dev.quarry.gfs.proto.ReadRawRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;

/**
 * Makes a replica from those on other nodes. All replicas of a chunk have the same bytes in the
 * same places, so where one source has a bad block, the next fills in.
 */
final class Copier {
  private static final int SYNC_BYTES = 16 * Units.MB;

  private final ReplicaStore store;
  private final Transport transport;
  private final RateLimiter bytesPerSecond;
  private final Meter bytesCopied;

  Copier(NodeContext node, ReplicaStore store) {
    this.store = store;
    this.transport = node.transport();
    long rate = node.settings().get(ChunkServerSettings.REPAIR_RATE);
    this.bytesPerSecond = RateLimiter.create((double) rate);
    this.bytesCopied = node.metrics().meter("chunkserver.copied-bytes");
  }

  void copy(CopyRequest request) throws IOException {
    Disk disk = store.chooseDisk(request.getLength());
    ReplicaName name = new ReplicaName(request.getChunk(), 0, ReplicaName.Kind.COPY);
    Replica copy = new Replica(disk, name, null);
    try (ReplicaWriter writer = new ReplicaWriter(disk, name)) {
      writer.finishAt(pull(request, writer));
      writer.sync();
      copy.rename(request.getLength(), ReplicaName.Kind.CHUNK);
      DurableFiles.syncFolder(requireNonNull(copy.path().getParent()));
    } catch (FileAlreadyExistsException e) {
      throw new QuarryException(ErrorCode.BUSY, "the chunk is being copied already", e);
    } catch (IOException | RuntimeException e) {
      copy.discard();
      throw e;
    }
    store.replace(copy);
  }

  private ReplicaWriter.Mark pull(CopyRequest request, ReplicaWriter writer) throws IOException {
    BlockScan scan = new BlockScan(request.getLength());
    ReplicaWriter.Mark mark = ReplicaWriter.Mark.EMPTY;
    long synced = 0;
    int source = 0;
    int fruitless = 0;
    while (!scan.reachedLimit()) {
      if (fruitless == request.getSourcesCount()) {
        throw new QuarryException(
            ErrorCode.DATA_UNAVAILABLE,
            "no replica of chunk " + request.getChunk() + " is good at offset " + mark.length());
      }
      try (Reply<Nothing> reply = fetch(request, source, scan.position())) {
        int good = scan.accept(reply.payload().nioBuffer());
        if (good == 0) {
          fruitless++;
          source = (source + 1) % request.getSourcesCount();
          continue;
        }
        fruitless = 0;
        mark = writer.write(List.of(reply.payload().nioBuffer(0, good)));
        bytesCopied.mark(good);
        bytesPerSecond.acquire(good);
      }
      if (mark.length() - synced >= SYNC_BYTES) {
        writer.sync(); // Little at a time, or writers' syncs would wait behind a whole chunk.
        synced = mark.length();
      }
    }
    return mark;
  }

  /** The source's bytes at the position, or none if it cannot give them. */
  private Reply<Nothing> fetch(CopyRequest request, int source, long position) {
    ReadRawRequest read =
        ReadRawRequest.newBuilder().setChunk(request.getChunk()).setPosition(position).build();
    try {
      return Futures.await(
          transport
              .endpoint(request.getSources(source), "copy")
              .fetch(ChunkProtocol.READ_RAW, read));
    } catch (QuarryException e) {
      return new Reply<>(Nothing.getDefaultInstance(), Unpooled.EMPTY_BUFFER);
    }
  }
}
