package dev.quarry.gfs.master.tree;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Link;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows paths to inodes, as far as the caller may. */
public record Resolver(View view, Access access) {
  /** The deepest inode that exists along a path, and the names that remain. */
  record Reach(Inode inode, List<String> missing) {}

  public Resolver(View view, Identity caller) {
    this(view, new Access(caller));
  }

  public @Nullable Inode find(String path) {
    Reach reach = reach(path);
    return reach.missing().isEmpty() ? reach.inode() : null;
  }

  public Inode get(String path) {
    Inode inode = find(path);
    if (inode == null) {
      throw notFound(path);
    }
    return inode;
  }

  /** A file on which the caller has the wanted permissions. */
  public Inode file(String path, int wanted) {
    Inode inode = get(path);
    if (inode.getFolder()) {
      throw isAFolder(path);
    }
    access.check(inode, wanted, path);
    return inode;
  }

  /** A folder on which the caller has the wanted permissions. */
  public Inode folder(String path, int wanted) {
    Inode inode = get(path);
    if (!inode.getFolder()) {
      throw notAFolder(path);
    }
    access.check(inode, wanted, path);
    return inode;
  }

  Reach reach(String path) {
    List<String> names = GfsPaths.split(path);
    Inode inode = Inodes.get(view, Inodes.ROOT);
    for (int depth = 0; depth < names.size(); depth++) {
      if (!inode.getFolder()) {
        throw notAFolder(GfsPaths.join(names.subList(0, depth))).during(path);
      }
      access.check(inode, Access.ENTER, path);
      Link link = view.get(Tables.LINKS, Inodes.linkKey(inode.getId(), names.get(depth)));
      if (link == null) {
        return new Reach(inode, names.subList(depth, names.size()));
      }
      inode = Inodes.get(view, link.getInode());
    }
    return new Reach(inode, List.of());
  }

  static QuarryException notFound(String path) {
    return new QuarryException(ErrorCode.NOT_FOUND, path + ": no such file or folder");
  }

  static QuarryException exists(String path) {
    return new QuarryException(ErrorCode.ALREADY_EXISTS, path + " already exists");
  }

  static QuarryException isAFolder(String path) {
    return new QuarryException(ErrorCode.IS_A_FOLDER, path + " is a folder, not a file");
  }

  static QuarryException notAFolder(String path) {
    return new QuarryException(ErrorCode.NOT_A_FOLDER, path + " is a file, not a folder");
  }
}
