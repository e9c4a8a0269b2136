package dev.quarry.gfs.master.tree;

import static com.google.common.base.Preconditions.checkState;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Extent;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The chunk table. A chunk is garbage once it is sealed, unheld and referred to by no extent. */
public final class Chunks {
  private Chunks() {}

  public static @Nullable Chunk find(View view, long id) {
    return view.get(Tables.CHUNKS, Key.of(id));
  }

  public static Chunk get(View view, long id) {
    Chunk chunk = find(view, id);
    if (chunk == null) {
      throw new QuarryException(ErrorCode.NOT_FOUND, "chunk " + id + " has been deleted");
    }
    return chunk;
  }

  /** Stores a new open chunk, and returns its id. */
  public static long create(Transaction tx, Chunk chunk) {
    long id = Ids.CHUNK.next(tx);
    tx.put(Tables.CHUNKS, Key.of(id), chunk);
    Tables.mark(tx, Tables.ACTIVE_CHUNKS, id, true);
    return id;
  }

  /** The most replicas that any file asks of the chunk. */
  public static int replication(Chunk chunk) {
    int most = chunk.getUsesCount() == 0 ? chunk.getReplication() : 0;
    for (Chunk.Use use : chunk.getUsesList()) {
      most = Math.max(most, use.getReplication());
    }
    return most;
  }

  /** The bytes of the extents that refer to the chunk. Shared bytes count once for each. */
  public static long liveBytes(Chunk chunk) {
    return chunk.getUsesList().stream().mapToLong(Chunk.Use::getBytes).sum();
  }

  /** Whether no file has any of the chunk, and no session may yet give it to one. */
  public static boolean isUnwanted(Chunk chunk) {
    return chunk.getUsesCount() == 0 && chunk.getHolder() == 0 && chunk.getTailOf() == 0;
  }

  /** Fixes an open chunk's length. If it is a file's tail, it becomes the file's last extent. */
  public static Chunk seal(Transaction tx, long id, long length, List<String> holders) {
    Chunk open = get(tx, id);
    checkState(!open.getSealed() && length >= open.getLength());
    update(
        tx,
        id,
        chunk ->
            chunk
                .setSealed(true)
                .setLength(length)
                .setSealedMillis(tx.now())
                .setTailOf(0)
                .clearPlaced()
                .addAllPlaced(holders));
    if (open.getTailOf() != 0) {
      Inode file = Inodes.get(tx, open.getTailOf()).toBuilder().setTail(0).build();
      Extents.append(tx, Inodes.put(tx, file), List.of(whole(id, length)));
    }
    return get(tx, id);
  }

  /** Lets a chunk continue a file. One that has been sealed meanwhile is appended instead. */
  public static Inode attach(Transaction tx, long id, Inode file) {
    Chunk chunk = get(tx, id);
    if (chunk.getSealed()) {
      return Extents.append(tx, file, List.of(whole(id, chunk.getLength())));
    }
    update(tx, id, open -> open.setTailOf(file.getId()));
    return Inodes.put(tx, file.toBuilder().setTail(id).build());
  }

  /** Ends a session's hold on a chunk. */
  public static void release(Transaction tx, long id) {
    update(tx, id, chunk -> chunk.setHolder(0));
  }

  static Extent whole(long id, long length) {
    return Extent.newBuilder().setChunk(id).setLength(length).build();
  }

  /** Counts more or fewer bytes as referring to an extent's chunk. */
  static void refer(Transaction tx, Extent extent, long change) {
    if (extent.getChunk() != 0) {
      update(tx, extent.getChunk(), chunk -> withUse(chunk, extent, change));
    }
  }

  static void update(Transaction tx, long id, UnaryOperator<Chunk.Builder> change) {
    Chunk before = get(tx, id);
    Chunk after = change.apply(before.toBuilder()).build();
    tx.put(Tables.CHUNKS, Key.of(id), after);
    if (isActive(before) && !isActive(after)) {
      Tables.mark(tx, Tables.ACTIVE_CHUNKS, id, false);
    }
    if (isGarbage(before) != isGarbage(after)) {
      Tables.mark(tx, Tables.GARBAGE, id, isGarbage(after));
    }
  }

  private static Chunk.Builder withUse(Chunk.Builder chunk, Extent extent, long change) {
    long bytes = change;
    for (int i = 0; i < chunk.getUsesCount(); i++) {
      if (chunk.getUses(i).getReplication() == extent.getReplication()) {
        bytes += chunk.getUses(i).getBytes();
        chunk.removeUses(i);
        break;
      }
    }
    checkState(bytes >= 0, "chunk %s lost more references than it had", extent.getChunk());
    if (bytes > 0) {
      chunk.addUses(Chunk.Use.newBuilder().setReplication(extent.getReplication()).setBytes(bytes));
    }
    return chunk.setLength(Math.max(chunk.getLength(), extent.getOffset() + extent.getLength()));
  }

  private static boolean isActive(Chunk chunk) {
    return !chunk.getSealed() || chunk.getHolder() != 0;
  }

  private static boolean isGarbage(Chunk chunk) {
    return chunk.getSealed() && isUnwanted(chunk);
  }
}
