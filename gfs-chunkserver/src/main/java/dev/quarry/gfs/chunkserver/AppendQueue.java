package dev.quarry.gfs.chunkserver;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Takes an open replica's appends to disk in order. Appends that wait together are written with one
 * call and share one sync, and later ones are written while that sync runs. Thread-safe.
 */
final class AppendQueue {
  private record Append(ByteBuf blocks, boolean sync, CompletableFuture<Nothing> done) {}

  private final ReplicaWriter writer;
  private final Executor diskThreads;
  private final Runnable onDiskError;
  private final List<Append> unwritten = new ArrayList<>();
  private final List<Append> unsynced = new ArrayList<>();
  private boolean writing;
  private boolean syncing;
  private ReplicaWriter.Mark written = ReplicaWriter.Mark.EMPTY;
  private ReplicaWriter.Mark durable = ReplicaWriter.Mark.EMPTY;
  private @Nullable QuarryException stopped;

  AppendQueue(ReplicaWriter writer, Executor diskThreads, Runnable onDiskError) {
    this.writer = writer;
    this.diskThreads = diskThreads;
    this.onDiskError = onDiskError;
  }

  /** Queues blocks, which must stay valid until the future completes. */
  synchronized CompletableFuture<Nothing> add(ByteBuf blocks, boolean sync) {
    if (stopped != null) {
      return failedFuture(stopped);
    }
    Append append = new Append(blocks, sync, new CompletableFuture<>());
    unwritten.add(append);
    if (!writing) {
      writing = true;
      diskThreads.execute(this::write);
    }
    return append.done();
  }

  /** Fails all that is not yet durable and all that comes later. Returns what is durable. */
  synchronized ReplicaWriter.Mark stop(QuarryException why) {
    if (stopped == null) {
      stopped = why;
    }
    return durable;
  }

  private void write() {
    List<Append> batch = take(unwritten);
    ReplicaWriter.Mark mark = null;
    try {
      if (failure() == null) {
        mark = writer.write(batch.stream().map(append -> append.blocks().nioBuffer()).toList());
      }
    } catch (IOException e) {
      fail(e);
    }
    boolean startSync;
    synchronized (this) {
      written = mark == null ? written : mark;
      batch.stream().filter(Append::sync).forEach(unsynced::add);
      startSync = !syncing && !unsynced.isEmpty();
      syncing |= startSync;
      writing = !unwritten.isEmpty();
      if (writing) {
        diskThreads.execute(this::write);
      }
    }
    batch.removeIf(Append::sync);
    complete(batch, failure());
    while (startSync) {
      startSync = sync();
    }
  }

  /** Returns whether more appends have come to wait meanwhile. */
  private boolean sync() {
    List<Append> batch;
    ReplicaWriter.Mark mark;
    synchronized (this) {
      batch = take(unsynced);
      mark = written;
    }
    try {
      if (failure() == null) {
        writer.sync();
      }
    } catch (IOException e) {
      fail(e);
    }
    QuarryException failure;
    boolean more;
    synchronized (this) {
      failure = stopped;
      durable = failure == null ? mark : durable;
      more = !unsynced.isEmpty();
      syncing = more;
    }
    complete(batch, failure);
    return more;
  }

  private synchronized List<Append> take(List<Append> waiting) {
    List<Append> batch = new ArrayList<>(waiting);
    waiting.clear();
    return batch;
  }

  private synchronized @Nullable QuarryException failure() {
    return stopped;
  }

  /** After a failed write or sync nothing is known of the file's end, so nothing more is taken. */
  private void fail(IOException cause) {
    if (failure() == null) {
      stop(QuarryException.from(cause));
      onDiskError.run();
    }
  }

  private static void complete(List<Append> batch, @Nullable QuarryException failure) {
    for (Append append : batch) {
      if (failure == null) {
        append.done().complete(Nothing.getDefaultInstance());
      } else {
        append.done().completeExceptionally(failure);
      }
    }
  }
}
