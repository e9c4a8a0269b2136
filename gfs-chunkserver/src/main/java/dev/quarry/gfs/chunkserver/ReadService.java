package dev.quarry.gfs.chunkserver;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.codahale.metrics.Meter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.FindRecordReply;
import dev.quarry.gfs.proto.FindRecordRequest;
import dev.quarry.gfs.proto.Grant;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.ReadRawRequest;
import dev.quarry.gfs.proto.ReadRequest;
import dev.quarry.gfs.proto.ReplicaFileReply;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.Grants;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Serves the calls that read a replica. Blocks go out as they are stored, for readers to check. */
final class ReadService {
  private static final long INDEX_CACHE_BYTES = 16L * Units.MB;

  /** Below this, copying a read is cheaper than sending it from the file. */
  private static final int SEND_FILE_BYTES = 128 * Units.KB;

  /** A small read that took this long went to a slow disk. */
  private static final long SLOW_READ_NANOS = MILLISECONDS.toNanos(3);

  /** After one, small reads stay off the network thread for so many times as long as it took. */
  private static final int SLOW_READ_PENALTY = 10;

  private final ReplicaStore store;
  private final Grants grants;
  private final Meter bytesRead;
  private final OpenFiles openFiles = new OpenFiles();
  private volatile long slowUntilNanos = System.nanoTime();
  private final Cache<Replica, BlockIndex> indexes =
      CacheBuilder.newBuilder()
          .maximumWeight(INDEX_CACHE_BYTES)
          .weigher((Replica replica, BlockIndex index) -> 200 + index.weight())
          .build();

  @FunctionalInterface
  private interface BlockingHandler<Q, R> {
    R handle(Call call, Q request) throws IOException;
  }

  ReadService(NodeContext node, ReplicaStore store) {
    this.store = store;
    this.grants = new Grants(node.key());
    this.bytesRead = node.metrics().meter("chunkserver.read-bytes");
  }

  void serveOn(RpcServer server, Executor diskThreads) {
    server.serve(ChunkProtocol.READ, (call, request) -> read(call, request, diskThreads));
    server.serve(ChunkProtocol.READ_RAW, on(diskThreads, this::readRaw));
    server.serve(ChunkProtocol.REPLICA_FILE, on(diskThreads, (call, request) -> file(request)));
    server.serve(ChunkProtocol.FIND_RECORD, on(diskThreads, (call, request) -> find(request)));
  }

  private static <Q, R> RpcServer.Handler<Q, R> on(Executor threads, BlockingHandler<Q, R> work) {
    return (call, request) -> Futures.supply(threads, () -> work.handle(call, request));
  }

  void closeIdleFiles() {
    openFiles.closeIdle();
  }

  /** A small read is done at once while such reads are quick: a hand-off would take longer. */
  private CompletableFuture<Nothing> read(Call call, ReadRequest request, Executor diskThreads) {
    Grant grant = grants.current(request.getGrant());
    long offset = request.getOffset();
    int length = request.getLength();
    if (grant.getAppend()
        || length <= 0
        || offset < grant.getStart()
        || offset > grant.getEnd() - length) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the read is outside its grant");
    }
    GfsLimits.check(length, GfsLimits.PIECE_BYTES, "bytes in a read");
    Replica replica = store.get(grant.getChunk());
    boolean quick =
        length < SEND_FILE_BYTES
            && System.nanoTime() - slowUntilNanos >= 0
            && openFiles.has(replica)
            && (replica.open() != null || indexes.asMap().containsKey(replica));
    return Futures.supply(
        quick ? Runnable::run : diskThreads, () -> read(call, replica, offset, length));
  }

  private Nothing read(Call call, Replica replica, long offset, int length) {
    try {
      BlockIndex.Span span = index(replica).span(offset, length);
      if (span.exact() && length >= SEND_FILE_BYTES) {
        attachFile(call, replica, span);
      } else {
        long began = System.nanoTime();
        call.attach(trim(openFiles.read(replica, span), offset, length));
        long took = System.nanoTime() - began;
        if (took > SLOW_READ_NANOS) {
          slowUntilNanos = began + SLOW_READ_PENALTY * took;
        }
      }
    } catch (IOException e) {
      throw new QuarryException(ErrorCode.CORRUPT, QuarryException.from(e).getMessage(), e);
    }
    bytesRead.mark(length);
    return Nothing.getDefaultInstance();
  }

  /** Cuts off the blocks around the range, which may belong to a file that is not the reader's. */
  private static ByteBuf trim(ByteBuf bytes, long offset, int length) {
    Blocks blocks = new Blocks(bytes.nioBuffer());
    while (blocks.hasBlock() && blocks.offset() + blocks.length() <= offset) {
      blocks.next();
    }
    int start = blocks.position();
    while (blocks.hasBlock() && blocks.offset() < offset + length) {
      blocks.next();
    }
    return bytes.setIndex(start, blocks.position());
  }

  private Nothing readRaw(Call call, ReadRawRequest request) throws IOException {
    BlockIndex.Span span = new BlockIndex.Span(request.getPosition(), GfsLimits.PIECE_BYTES, false);
    attachFile(call, store.get(request.getChunk()), span);
    return Nothing.getDefaultInstance();
  }

  /** Sends what the file has of the span. Promising more would break the connection. */
  private static void attachFile(Call call, Replica replica, BlockIndex.Span span)
      throws IOException {
    FileChannel file = replica.openFile();
    try {
      long present = Math.max(0, file.size() - span.position());
      call.attach(file, span.position(), (int) Math.min(span.bytes(), present));
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private ReplicaFileReply file(GrantRequest request) throws IOException {
    Replica replica = store.get(grants.current(request.getGrant()).getChunk());
    return ReplicaFileReply.newBuilder()
        .setIndex(ByteString.copyFrom(index(replica).encode()))
        .setPath(replica.path().toAbsolutePath().toString())
        .build();
  }

  private FindRecordReply find(FindRecordRequest request) throws IOException {
    Grant grant = grants.current(request.getGrant());
    FindRecordReply.Builder reply = FindRecordReply.newBuilder();
    Consumer<Blocks> search =
        block -> {
          if (block.marks(request.getWriter(), request.getSequence())) {
            reply.setFound(true);
          }
        };
    try (FileChannel file = store.get(grant.getChunk()).openFile()) {
      if (!new BlockScan(grant.getEnd(), search).through(file).reachedLimit()) {
        throw new QuarryException(ErrorCode.CORRUPT, "the replica is damaged or stale");
      }
    }
    return reply.build();
  }

  private BlockIndex index(Replica replica) throws IOException {
    OpenReplica open = replica.open();
    BlockIndex index = open != null ? open.index() : indexes.getIfPresent(replica);
    if (index == null) {
      try (FileChannel file = replica.openFile()) {
        if (!ReplicaFormat.hasHeader(file, replica.name().chunk())) {
          throw new QuarryException(ErrorCode.CORRUPT, "the replica's header is damaged");
        }
        index = ReplicaFormat.readFooter(file);
        if (index == null || index.length() != replica.name().length()) {
          index = new BlockScan(replica.name().length()).through(file).finish();
        }
      }
      indexes.put(replica, index);
    }
    return index;
  }
}
