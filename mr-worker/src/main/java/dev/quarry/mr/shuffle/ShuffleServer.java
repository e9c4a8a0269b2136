package dev.quarry.mr.shuffle;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.FetchReply;
import dev.quarry.mr.proto.FetchRequest;
import dev.quarry.mr.sort.Run;
import dev.quarry.mr.sort.RunFile;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;

/** Serves maps' output: a long run straight from the page cache, and short ones many at a time. */
public final class ShuffleServer {
  private static final int BATCH_BYTES = Units.MB;
  private static final int PIECE_BYTES = 2 * Units.MB;
  private static final int DISK_THREADS = 4;

  private final TaskFiles files;
  private final LongFunction<Optional<String>> ownerOfJob;
  private final Executor disk = Threads.pool("mr-shuffle", DISK_THREADS);

  public ShuffleServer(TaskFiles files, LongFunction<Optional<String>> ownerOfJob) {
    this.files = files;
    this.ownerOfJob = ownerOfJob;
  }

  public CompletableFuture<FetchReply> fetch(Call call, FetchRequest request) {
    if (!ownerOfJob.apply(request.getJob()).equals(Optional.of(call.caller().name()))) {
      throw new QuarryException(ErrorCode.NOT_FOUND, "this worker has no such job of the caller's");
    }
    if (request.getAttemptsCount() == 0 || request.getOffset() < 0) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "a fetch needs a run and an offset");
    }
    return Futures.supply(disk, () -> read(call, request));
  }

  private FetchReply read(Call call, FetchRequest request) throws IOException {
    Run first = locate(request, 0);
    FetchReply.Builder reply = FetchReply.newBuilder().addLengths(first.length());
    if (first.length() > BATCH_BYTES / 4) {
      long offset = Math.min(request.getOffset(), first.length());
      int length = (int) Math.min(first.length() - offset, PIECE_BYTES);
      call.attach(FileChannel.open(first.file()), first.offset() + offset, length);
      return reply.build();
    }
    ByteBuf batch = Transport.BUFFERS.directBuffer((int) first.length());
    try {
      append(first, batch);
      for (int i = 1; i < request.getAttemptsCount() && appendIfShort(request, i, batch, reply); ) {
        i++;
      }
      call.attach(batch.retain());
      return reply.build();
    } finally {
      batch.release();
    }
  }

  private boolean appendIfShort(
      FetchRequest request, int index, ByteBuf batch, FetchReply.Builder reply) {
    try {
      Run run = locate(request, index);
      if (batch.readableBytes() + run.length() > BATCH_BYTES) {
        return false;
      }
      append(run, batch);
      reply.addLengths(run.length());
      return true;
    } catch (IOException e) {
      return false; // It comes first in the next request, which then fails for it alone.
    }
  }

  private Run locate(FetchRequest request, int index) throws IOException {
    Path file = files.mapOutput(request.getJob(), request.getAttempts(index));
    return RunFile.locate(file, request.getPartition());
  }

  private static void append(Run run, ByteBuf batch) throws IOException {
    int length = (int) run.length();
    int at = batch.ensureWritable(length).writerIndex();
    try (FileChannel channel = FileChannel.open(run.file())) {
      RunFile.read(channel, batch.nioBuffer(at, length), run.offset());
    }
    batch.writerIndex(at + length);
  }
}
