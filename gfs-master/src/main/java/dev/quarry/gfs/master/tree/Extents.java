package dev.quarry.gfs.master.tree;

import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.wire.GfsLimits;
import java.util.ArrayList;
import java.util.List;

/** Edits files' extent lists, and keeps count of the bytes that refer to each chunk. */
public final class Extents {
  /** As many as fit in a transaction or a reply even if all are inline. */
  public static final int PAGE = 512;

  /** An extent with its place in its file. */
  public record Placed(long start, Extent extent) {
    public static Placed of(Row<Extent> row) {
      return new Placed(row.key().longAt(Long.BYTES) - row.value().getLength(), row.value());
    }

    public long end() {
      return start + extent.getLength();
    }
  }

  private Extents() {}

  /** Up to a page of extents, from the one that holds the offset. */
  public static List<Placed> page(View view, Inode file, long offset) {
    if (offset >= file.getLength()) {
      return List.of();
    }
    // Most files have one extent, and a look-up is much cheaper than a scan.
    Extent last = view.get(Tables.EXTENTS, Key.of(file.getId(), file.getLength()));
    if (last != null && file.getLength() - last.getLength() <= offset) {
      return List.of(new Placed(file.getLength() - last.getLength(), last));
    }
    return view
        .scan(Tables.EXTENTS, Key.of(file.getId()), Key.of(file.getId(), offset + 1), PAGE)
        .stream()
        .map(Placed::of)
        .toList();
  }

  /** The extents that overlap a range of the file. It refuses more than one change can take. */
  static List<Placed> overlapping(View view, Inode file, long start, long end) {
    List<Placed> found = new ArrayList<>();
    for (long at = start; at < Math.min(end, file.getLength()); ) {
      for (Placed placed : page(view, file, at)) {
        if (placed.start() < end) {
          found.add(placed);
        }
        at = placed.end();
      }
      GfsLimits.check(found.size(), GfsLimits.EXTENTS_PER_CHANGE, "extents in one change");
    }
    return found;
  }

  /** Puts extents in the place of the bytes at an offset, which is at most the file's length. */
  static Inode splice(Transaction tx, Inode file, long offset, List<Extent> extents) {
    long end = offset + extents.stream().mapToLong(Extent::getLength).sum();
    if (end == offset) {
      return file;
    }
    cut(tx, file, offset, end);
    long at = offset;
    for (Extent extent : extents) {
      add(tx, file, new Placed(at, extent));
      at += extent.getLength();
    }
    return Inodes.resize(tx, file, Math.max(file.getLength(), end));
  }

  static Inode append(Transaction tx, Inode file, List<Extent> extents) {
    return splice(tx, file, file.getLength(), extents);
  }

  /** Removes a range from the list, and keeps the parts of extents that stick out of it. */
  static void cut(Transaction tx, Inode file, long start, long end) {
    for (Placed placed : overlapping(tx, file, start, end)) {
      remove(tx, file.getId(), placed);
      if (placed.start() < start) {
        add(tx, file, slice(placed, placed.start(), start));
      }
      if (placed.end() > end) {
        add(tx, file, slice(placed, end, placed.end()));
      }
    }
  }

  /** Adds an extent where the list has none. It takes on the file's replication. */
  static void add(Transaction tx, Inode file, Placed placed) {
    Extent extent = placed.extent().toBuilder().setReplication(file.getReplication()).build();
    tx.put(Tables.EXTENTS, Key.of(file.getId(), placed.end()), extent);
    Chunks.refer(tx, extent, extent.getLength());
  }

  static void remove(Transaction tx, long file, Placed placed) {
    tx.delete(Tables.EXTENTS, Key.of(file, placed.end()));
    Chunks.refer(tx, placed.extent(), -placed.extent().getLength());
  }

  private static Placed slice(Placed placed, long start, long end) {
    Extent extent = placed.extent();
    long skip = start - placed.start();
    Extent.Builder part = extent.toBuilder().setLength(end - start);
    if (extent.getChunk() == 0) {
      part.setData(extent.getData().substring((int) skip, (int) (skip + end - start)));
    } else {
      part.setOffset(extent.getOffset() + skip);
    }
    return new Placed(start, part.build());
  }
}
