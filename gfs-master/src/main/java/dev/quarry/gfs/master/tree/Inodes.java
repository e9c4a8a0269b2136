package dev.quarry.gfs.master.tree;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Units;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Link;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.schema.Usage;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Links inodes into the tree and out of it. Each folder's totals are kept up to date on the way, so
 * neither {@code du} nor a quota ever walks a tree. It checks no permissions.
 */
public final class Inodes {
  public static final long ROOT = 1;
  private static final int ROOT_MODE = 0755;

  private Inodes() {}

  public static void createRoot(Transaction tx) {
    Inode root = fresh(tx, Identity.admin(), true).setMode(ROOT_MODE).build();
    checkState(root.getId() == ROOT);
    put(tx, root);
  }

  /** A new inode that is private to its creator, and neither stored nor linked yet. */
  static Inode.Builder fresh(Transaction tx, Identity creator, boolean folder) {
    return fresh(Ids.INODE.next(tx), tx.now(), creator, folder);
  }

  static Inode.Builder fresh(long id, long now, Identity creator, boolean folder) {
    return Inode.newBuilder()
        .setId(id)
        .setFolder(folder)
        .setOwner(creator.name())
        .setGroup(creator.name())
        .setMode(folder ? 0700 : 0600)
        .setModifiedMillis(now);
  }

  public static @Nullable Inode find(View view, long id) {
    return view.get(Tables.INODES, Key.of(id));
  }

  public static Inode get(View view, long id) {
    return requireNonNull(find(view, id), "a linked inode is missing");
  }

  static Inode put(Transaction tx, Inode inode) {
    tx.put(Tables.INODES, Key.of(inode.getId()), inode);
    return inode;
  }

  static Key linkKey(long parent, String name) {
    return Key.of(parent).plus(name);
  }

  /** What a file or a folder holds, not counting the entry itself. */
  public static Usage usage(View view, Inode inode) {
    if (!inode.getFolder()) {
      return Usage.newBuilder().setBytes(inode.getLength()).build();
    }
    Usage usage = view.get(Tables.USAGE, Key.of(inode.getId()));
    return usage == null ? Usage.getDefaultInstance() : usage;
  }

  /** A folder is modified when an entry of its own comes or goes. */
  public static long modifiedMillis(View view, Inode inode) {
    long changed = inode.getFolder() ? usage(view, inode).getModifiedMillis() : 0;
    return changed != 0 ? changed : inode.getModifiedMillis();
  }

  static void setModified(Transaction tx, Inode inode, long millis) {
    put(tx, inode.toBuilder().setModifiedMillis(millis).build());
    if (inode.getFolder()) {
      tx.put(
          Tables.USAGE,
          Key.of(inode.getId()),
          usage(tx, inode).toBuilder().clearModifiedMillis().build());
    }
  }

  /** Stores an inode that has no parent, under a name that is free. */
  static Inode link(Transaction tx, Inode inode, long parent, String name) {
    Usage usage = usage(tx, inode);
    charge(tx, parent, usage.getBytes(), usage.getEntries() + 1);
    tx.put(Tables.LINKS, linkKey(parent, name), Link.newBuilder().setInode(inode.getId()).build());
    return put(tx, inode.toBuilder().setParent(parent).setName(name).setDraft(false).build());
  }

  static Inode unlink(Transaction tx, Inode inode) {
    Usage usage = usage(tx, inode);
    charge(tx, inode.getParent(), -usage.getBytes(), -usage.getEntries() - 1);
    tx.delete(Tables.LINKS, linkKey(inode.getParent(), inode.getName()));
    return put(tx, inode.toBuilder().setParent(0).build());
  }

  /** Stores a file whose extents have changed. */
  static Inode resize(Transaction tx, Inode file, long length) {
    charge(tx, file.getParent(), length - file.getLength(), 0);
    return put(tx, file.toBuilder().setLength(length).setModifiedMillis(tx.now()).build());
  }

  /** Refuses if a folder, or one above it short of the last, would be over its quota with more. */
  static void checkQuota(View view, long folder, long last, long moreBytes, String path) {
    for (Inode inode : ancestry(view, folder)) {
      if (inode.getId() == last) {
        return;
      } else if (inode.hasQuota()) {
        Usage usage = usage(view, inode);
        long bytes = inode.getQuota().getBytes();
        long entries = inode.getQuota().getEntries();
        if (bytes > 0 && usage.getBytes() + moreBytes > bytes) {
          throw overQuota(view, inode, path, Units.formatSize(bytes));
        } else if (entries > 0 && usage.getEntries() > entries) {
          throw overQuota(view, inode, path, entries + " entries");
        }
      }
    }
  }

  static void checkQuota(View view, long folder, long moreBytes, String path) {
    checkQuota(view, folder, 0, moreBytes, path);
  }

  /** An inode and the folders above it, nearest first. */
  static List<Inode> ancestry(View view, long id) {
    List<Inode> chain = new ArrayList<>();
    for (long at = id; at != 0; at = chain.get(chain.size() - 1).getParent()) {
      chain.add(get(view, at));
    }
    return chain;
  }

  private static void charge(Transaction tx, long parent, long bytes, long entries) {
    if (bytes == 0 && entries == 0) {
      return;
    }
    for (Inode folder : ancestry(tx, parent)) {
      Usage.Builder usage = usage(tx, folder).toBuilder();
      usage.setBytes(usage.getBytes() + bytes).setEntries(usage.getEntries() + entries);
      if (entries != 0 && folder.getId() == parent) {
        usage.setModifiedMillis(tx.now());
      }
      tx.put(Tables.USAGE, Key.of(folder.getId()), usage.build());
    }
  }

  private static QuarryException overQuota(View view, Inode folder, String path, String limit) {
    List<String> names = Lists.transform(ancestry(view, folder.getId()), Inode::getName);
    String where = GfsPaths.join(Lists.reverse(names).subList(1, names.size()));
    return new QuarryException(
        ErrorCode.QUOTA_EXCEEDED, path + ": " + where + " would be over its quota of " + limit);
  }
}
