package dev.quarry.gfs.chunkserver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.gfs.proto.AppendReply;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.ChunkProtocol;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A replica's part in its chunk's pipeline: it orders appends, passes them on and stores them. */
final class OpenReplica {
  private static final AppendReply DONE = AppendReply.getDefaultInstance();
  static final AppendReply REFUSED = AppendReply.newBuilder().setRefused(true).build();

  private final ReplicaWriter writer;
  private final AppendQueue queue;
  private final long capacity;
  private final @Nullable Endpoint next;
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile long lastUsedNanos = System.nanoTime();
  private volatile boolean refusing;
  private long length;
  private long blockBytes;
  private CompletableFuture<AppendReply> latest = completedFuture(DONE);

  /** Takes the next replica in the pipeline, or null for the last. */
  OpenReplica(ReplicaWriter writer, AppendQueue queue, long capacity, @Nullable Endpoint next) {
    this.writer = writer;
    this.queue = queue;
    this.capacity = capacity;
    this.next = next;
  }

  /** Takes checked blocks, which must stay valid until the future completes. */
  synchronized CompletableFuture<AppendReply> append(
      AppendRequest request, ByteBuf blocks, int count) {
    lastUsedNanos = System.nanoTime();
    // Tiny records fill a chunk by their headers and markers.
    boolean full = !fits(count) || blockBytes > 2 * capacity;
    if (!request.hasOffset() && (full || refusing)) {
      refusing = true;
      // The refusal leads to a seal, which must not catch earlier records half-way.
      return latest.handle((reply, failure) -> REFUSED);
    }
    if (request.hasOffset() && request.getOffset() != length) {
      throw new QuarryException(ErrorCode.SEALED, "an earlier append to the chunk went missing");
    } else if (!fits(count)) {
      throw new QuarryException(ErrorCode.LIMIT_EXCEEDED, "the append does not fit in the chunk");
    }
    place(blocks);
    CompletableFuture<AppendReply> downstream = completedFuture(DONE);
    if (next != null) {
      AppendRequest onward =
          request.toBuilder().setOffset(length).setHop(request.getHop() + 1).build();
      downstream = next.send(ChunkProtocol.APPEND, onward, blocks.retainedDuplicate());
    }
    length += count;
    blockBytes += blocks.readableBytes();
    long end = length;
    latest =
        CompletableFuture.allOf(queue.add(blocks, request.getSync()), downstream)
            .whenComplete((done, failure) -> ended(request.getSync() ? end : 0, failure))
            .thenApply(done -> DONE);
    return latest;
  }

  /** The bytes that are durable here and on every later replica. */
  long acknowledged() {
    return acknowledged.get();
  }

  BlockIndex index() {
    return writer.index();
  }

  boolean isIdleFor(Duration time) {
    return System.nanoTime() - lastUsedNanos > time.toNanos();
  }

  /** Takes no more appends. Returns the durable length, which covers all that was acknowledged. */
  long stop() {
    refusing = true;
    return durable().length();
  }

  /** Ends the file at the length that {@link #stop} gives. */
  void finish() throws IOException {
    try (writer) {
      writer.finishAt(durable());
    }
  }

  /** Where chunks are set small, a large record may stick out, or small ones would starve it. */
  private boolean fits(int count) {
    return count > capacity / 4 ? length < capacity : length + count <= capacity;
  }

  private ReplicaWriter.Mark durable() {
    return queue.stop(new QuarryException(ErrorCode.SEALED, "the chunk is sealed"));
  }

  private void place(ByteBuf append) {
    long offset = length;
    for (Blocks blocks = new Blocks(append.nioBuffer()); blocks.hasBlock(); blocks.next()) {
      blocks.setOffset(offset);
      offset += blocks.length();
    }
  }

  private void ended(long durableEnd, @Nullable Throwable failure) {
    if (failure == null) {
      acknowledged.accumulateAndGet(durableEnd, Math::max);
    } else {
      refusing = true;
    }
  }
}
