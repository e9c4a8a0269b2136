package dev.quarry.gfs.master.tree;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.schema.Trashed;
import dev.quarry.gfs.wire.GfsPaths;

/** Keeps what was deleted or replaced, outside the namespace, under the path that it had. */
public final class Trash {
  private Trash() {}

  /** Takes an inode that has just been unlinked. */
  static void add(Transaction tx, Inode inode, String path, Identity user) {
    Trashed item =
        Trashed.newBuilder()
            .setPath(GfsPaths.normalize(path))
            .setInode(inode.getId())
            .setUser(user.name())
            .setDeletedMillis(tx.now())
            .build();
    tx.put(Tables.TRASH, prefix(path).plus(Long.MAX_VALUE - Ids.TRASH.next(tx)), item);
  }

  /** Takes out the newest of the user's items that came from the path. */
  static Inode takeOut(Transaction tx, String path, Identity user) {
    for (Row<Trashed> row : tx.scan(Tables.TRASH, prefix(path), Extents.PAGE)) {
      if (isOpenTo(tx, row.value(), user)) {
        tx.delete(Tables.TRASH, row.key());
        return Inodes.get(tx, row.value().getInode());
      }
    }
    throw new QuarryException(
        ErrorCode.NOT_FOUND,
        path + " is not in the trash; if it went with a folder, restore that folder");
  }

  /** An item belongs to whoever deleted it, and to its owner. */
  public static boolean isOpenTo(View view, Trashed item, Identity user) {
    return user.isAdmin()
        || item.getUser().equals(user.name())
        || Inodes.get(view, item.getInode()).getOwner().equals(user.name());
  }

  public static void purge(Transaction tx, Row<Trashed> row) {
    tx.delete(Tables.TRASH, row.key());
    Reaper.doom(tx, Inodes.get(tx, row.value().getInode()));
  }

  private static Key prefix(String path) {
    return Key.of(GfsPaths.normalize(path) + '\0');
  }
}
