package dev.quarry.gfs.chunkserver;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.FileReads;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.concurrent.ExecutionException;

/**
 * Keeps the files of recently read replicas open, since opening one costs more than a small read.
 */
final class OpenFiles {
  private static final int MAX_OPEN = 256;

  /** Also how long a deleted replica may keep its disk space. */
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(5);

  private final Cache<Replica, FileChannel> files =
      CacheBuilder.newBuilder()
          .maximumSize(MAX_OPEN)
          .expireAfterAccess(LONGEST_IDLE)
          .<Replica, FileChannel>removalListener(
              removed -> close(requireNonNull(removed.getValue())))
          .build();

  boolean has(Replica replica) {
    return files.asMap().containsKey(replica);
  }

  ByteBuf read(Replica replica, BlockIndex.Span span) throws IOException {
    try {
      return FileReads.read(files.get(replica, replica::openFile), span.position(), span.bytes());
    } catch (ExecutionException | ClosedChannelException e) {
      // It was evicted meanwhile, or else this reports why it cannot be opened.
      try (FileChannel file = replica.openFile()) {
        return FileReads.read(file, span.position(), span.bytes());
      }
    }
  }

  void closeIdle() {
    files.cleanUp();
  }

  private static void close(FileChannel file) {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
