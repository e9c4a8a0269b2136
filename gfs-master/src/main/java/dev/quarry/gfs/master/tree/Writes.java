package dev.quarry.gfs.master.tree;

import com.google.common.collect.Lists;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Destination;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.FinishedChunk;
import dev.quarry.gfs.proto.ReplaceRequest;
import dev.quarry.gfs.proto.Run;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.proto.WriteRequest;
import dev.quarry.gfs.wire.GfsLimits;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;

/** Commits what one session has written, within one transaction. */
public final class Writes {
  private final Transaction tx;
  private final long session;
  private final LongConsumer onSealed;

  /** The consumer hears of each chunk that the session has sealed by itself. */
  public Writes(Transaction tx, long session, LongConsumer onSealed) {
    if (session == 0) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "a write needs a session");
    }
    this.tx = tx;
    this.session = session;
    this.onSealed = onSealed;
  }

  public WriteReply write(WriteRequest request, Identity caller, Contents contents) {
    Destination destination = request.getDestination();
    String path = destination.getPath();
    request.getFinishedList().forEach(this::seal);
    Inode file;
    if (request.getFile() == 0) {
      int replication = contents.replication(destination.getReplication());
      file = Inodes.fresh(tx, caller, false).setReplication(replication).setDraft(true).build();
    } else {
      file = held(request.getFile(), path);
    }
    file = extend(file, request, path);
    request.getFinishedList().forEach(this::release);
    file = setWriter(tx, file, request.getClose() ? 0 : session);
    checkRequest(!request.getPublish() || file.getDraft());
    checkRequest(request.getPublish() || !request.getClose() || !file.getDraft());
    if (request.getPublish() && !request.getClose() && !destination.hasCreate()) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT, "bytes that replace others take effect on close, not sync");
    }
    boolean skipped = request.getPublish() && !contents.publish(file, destination);
    return WriteReply.newBuilder().setFile(file.getId()).setSkipped(skipped).build();
  }

  /** Takes back chunks and, unless it is 0, a file. It may be repeated. */
  public void giveUp(List<FinishedChunk> chunks, long fileId) {
    chunks.forEach(this::seal);
    chunks.forEach(this::release);
    Inode file = fileId == 0 ? null : Inodes.find(tx, fileId);
    if (file != null && file.getWriter() == session) {
      abandon(tx, file);
    }
  }

  /** Puts one new extent in the place of each run of old ones, unless the run has changed. */
  public void replace(ReplaceRequest request) {
    seal(request.getFinished());
    for (int i = 0; i < request.getRunsCount(); i++) {
      Run run = request.getRuns(i);
      Extent merged = checked(request.getExtents(i), "a compacted file");
      List<Extents.Placed> old =
          Lists.transform(
              run.getExtentsList(), e -> new Extents.Placed(e.getFileOffset(), e.getExtent()));
      Inode file = Inodes.find(tx, run.getFile());
      if (file != null && old.stream().allMatch(placed -> isInPlace(file, placed))) {
        old.forEach(placed -> Extents.remove(tx, file.getId(), placed));
        Extents.add(tx, file, new Extents.Placed(old.get(0).start(), merged));
      }
    }
    release(request.getFinished());
  }

  /** Ends the writing of a file whose session has gone. A draft goes with it. */
  public static void abandon(Transaction tx, Inode file) {
    Inode released = setWriter(tx, file, 0);
    if (file.getDraft()) {
      Reaper.doom(tx, released);
    }
  }

  static Inode setWriter(Transaction tx, Inode file, long writer) {
    if (file.getWriter() != writer) {
      Tables.mark(tx, Tables.OPEN_FILES, file.getId(), writer != 0);
    }
    return Inodes.put(tx, file.toBuilder().setWriter(writer).build());
  }

  Inode held(long id, String path) {
    Inode file = Inodes.find(tx, id);
    if (file == null || file.getWriter() != session) {
      throw lost(path);
    }
    return file;
  }

  private Inode extend(Inode before, WriteRequest request, String path) {
    if (before.getTail() != 0) {
      checkRequest(request.getExtentsCount() == 0 && request.getTail() == 0);
    }
    // A sealed tail is in the list already, and the request's first extent repeats it.
    checkRequest(request.getOffset() >= 0 && request.getOffset() <= before.getLength());
    List<Extent> extents = request.getExtentsList().stream().map(e -> checked(e, path)).toList();
    Inode file = Extents.splice(tx, before, request.getOffset(), extents);
    if (file.getLength() > before.getLength() || request.getTail() != 0) {
      Inodes.checkQuota(tx, file.getParent(), 0, path);
    }
    if (request.getTail() == 0) {
      return file;
    }
    checkRequest(heldChunk(request.getTail(), path).getTailOf() == 0);
    return Chunks.attach(tx, request.getTail(), file);
  }

  private Extent checked(Extent extent, String path) {
    long length = extent.getLength();
    if (extent.getChunk() == 0) {
      checkRequest(length > 0 && length == extent.getData().size() && extent.getOffset() == 0);
      GfsLimits.check(length, GfsLimits.INLINE_BYTES, "bytes held by the master");
    } else {
      Chunk chunk = heldChunk(extent.getChunk(), path);
      long end = chunk.getSealed() ? chunk.getLength() : chunk.getCapacity();
      checkRequest(length > 0 && extent.getOffset() >= 0 && extent.getData().isEmpty());
      if (extent.getOffset() > end - length) {
        throw new QuarryException(
            ErrorCode.DATA_UNAVAILABLE, path + ": chunk " + extent.getChunk() + " lost its end");
      }
    }
    return extent;
  }

  private Chunk heldChunk(long id, String path) {
    Chunk chunk = Chunks.find(tx, id);
    if (chunk == null || chunk.getHolder() != session) {
      throw lost(path);
    }
    return chunk;
  }

  private void seal(FinishedChunk finished) {
    Chunk chunk = Chunks.find(tx, finished.getChunk());
    if (finished.hasLength()
        && chunk != null
        && chunk.getHolder() == session
        && !chunk.getSealed()) {
      long length = finished.getLength();
      checkRequest(length >= chunk.getLength() && length <= chunk.getCapacity());
      Chunks.seal(tx, finished.getChunk(), length, chunk.getPlacedList());
      onSealed.accept(finished.getChunk());
    }
  }

  private void release(FinishedChunk finished) {
    Chunk chunk = Chunks.find(tx, finished.getChunk());
    if (chunk != null && chunk.getHolder() == session) {
      Chunks.release(tx, finished.getChunk());
    }
  }

  /** A doomed file is emptied in order, so nothing may be moved within it. */
  private boolean isInPlace(Inode file, Extents.Placed placed) {
    return Objects.equals(
            placed.extent(), tx.get(Tables.EXTENTS, Key.of(file.getId(), placed.end())))
        && tx.get(Tables.DOOMED, Key.of(file.getId())) == null;
  }

  private static void checkRequest(boolean consistent) {
    if (!consistent) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "the write does not fit the file");
    }
  }

  private static QuarryException lost(String path) {
    return new QuarryException(
        ErrorCode.LEASE_EXPIRED,
        path + " was deleted while it was being written, or its writer was silent for too long");
  }
}
