package dev.quarry.gfs.master.tree;

import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Doomed;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Link;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Extent;
import java.util.List;

/** Frees what has left the namespace: at once if that is quick, and else a page at a time. */
public final class Reaper {
  private static final int ROWS_PER_STEP = 500;

  private Reaper() {}

  /** Takes an inode that is not linked, and all below it. */
  static void doom(Transaction tx, Inode inode) {
    long id = inode.getId();
    if (inode.getWriter() != 0) {
      Tables.mark(tx, Tables.OPEN_FILES, id, false);
    }
    if (inode.getTail() != 0) {
      Chunks.update(tx, inode.getTail(), tail -> tail.setTailOf(0));
    }
    long length = inode.getLength();
    Extent last = length == 0 ? null : tx.get(Tables.EXTENTS, Key.of(id, length));
    boolean oneExtent = last != null && last.getLength() == length;
    if (last != null && oneExtent) {
      Extents.remove(tx, id, new Extents.Placed(0, last));
    }
    if (oneExtent || (length == 0 && Inodes.usage(tx, inode).getEntries() == 0)) {
      erase(tx, inode);
      return;
    }
    Inodes.put(tx, inode.toBuilder().setParent(0).setWriter(0).setTail(0).build());
    tx.put(Tables.DOOMED, Key.of(id), Doomed.getDefaultInstance());
  }

  /** Frees some of what is doomed, and returns whether there was any. */
  public static boolean step(Transaction tx) {
    List<Row<Doomed>> doomed = tx.scan(Tables.DOOMED, Key.EMPTY, ROWS_PER_STEP / 10);
    int rows = 0;
    for (Row<Doomed> row : doomed) {
      if (rows < ROWS_PER_STEP) {
        Inode inode = Inodes.get(tx, row.key().longAt(0));
        rows += 1 + (inode.getFolder() ? emptyFolder(tx, inode, row) : emptyFile(tx, inode, row));
      }
    }
    return !doomed.isEmpty();
  }

  private static int emptyFolder(Transaction tx, Inode folder, Row<Doomed> progress) {
    Key from = Inodes.linkKey(folder.getId(), progress.value().getNextName());
    List<Row<Link>> links = tx.scan(Tables.LINKS, Key.of(folder.getId()), from, ROWS_PER_STEP);
    for (Row<Link> link : links) {
      tx.delete(Tables.LINKS, link.key());
      doom(tx, Inodes.get(tx, link.value().getInode()));
    }
    if (links.size() < ROWS_PER_STEP) {
      finish(tx, folder);
    } else {
      String last = links.get(links.size() - 1).key().stringFrom(Long.BYTES);
      tx.put(Tables.DOOMED, progress.key(), Doomed.newBuilder().setNextName(last).build());
    }
    return links.size();
  }

  private static int emptyFile(Transaction tx, Inode file, Row<Doomed> progress) {
    List<Extents.Placed> page = Extents.page(tx, file, progress.value().getNextOffset());
    page.forEach(placed -> Extents.remove(tx, file.getId(), placed));
    long reached = page.get(page.size() - 1).end();
    if (reached == file.getLength()) {
      finish(tx, file);
    } else {
      tx.put(Tables.DOOMED, progress.key(), Doomed.newBuilder().setNextOffset(reached).build());
    }
    return page.size();
  }

  private static void finish(Transaction tx, Inode inode) {
    tx.delete(Tables.DOOMED, Key.of(inode.getId()));
    erase(tx, inode);
  }

  private static void erase(Transaction tx, Inode inode) {
    tx.delete(Tables.INODES, Key.of(inode.getId()));
    if (inode.getFolder()) {
      tx.delete(Tables.USAGE, Key.of(inode.getId()));
    }
  }
}
