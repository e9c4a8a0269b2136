package dev.quarry.gfs.master.tree;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.wire.GfsPaths;

/** Unix permissions for one caller. Administrators pass every check. */
public record Access(Identity caller) {
  public static final int READ = 4;
  public static final int WRITE = 2;
  public static final int ENTER = 1;
  static final int ALL_MODE_BITS = 01777;
  private static final int STICKY = 01000;

  public void check(Inode inode, int wanted, String path) {
    int shift = owns(inode) ? 6 : caller.isIn(inode.getGroup()) ? 3 : 0;
    if (!caller.isAdmin() && (inode.getMode() >> shift & wanted) != wanted) {
      String verb = (wanted & WRITE) != 0 ? "write to" : (wanted & READ) != 0 ? "read" : "enter";
      throw denied(path, verb + " " + describe(inode));
    }
  }

  /** In a sticky folder, only an entry's owner or the folder's may remove it. */
  void checkRemoval(Inode parent, Inode entry, String path) {
    check(parent, WRITE | ENTER, path);
    if ((parent.getMode() & STICKY) != 0 && !owns(parent)) {
      checkOwner(entry, path);
    }
  }

  void checkOwner(Inode inode, String path) {
    if (!owns(inode) && !caller.isAdmin()) {
      throw denied(path, "change " + describe(inode));
    }
  }

  void checkAdmin(String path, String action) {
    if (!caller.isAdmin()) {
      throw denied(path, action + "; only an administrator may");
    }
  }

  private boolean owns(Inode inode) {
    return inode.getOwner().equals(caller.name());
  }

  private static String describe(Inode inode) {
    String name = inode.getName().isEmpty() ? GfsPaths.ROOT : inode.getName();
    return "'%s' (owner %s, mode %o)".formatted(name, inode.getOwner(), inode.getMode());
  }

  private QuarryException denied(String path, String action) {
    return new QuarryException(
        ErrorCode.PERMISSION_DENIED, path + ": " + caller.name() + " may not " + action);
  }
}
