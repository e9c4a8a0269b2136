package dev.quarry.gfs.master.tree;

import com.google.common.collect.Lists;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.proto.Edit;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One caller's changes to names and attributes, within one transaction. */
public final class Namespace {
  private static final Pattern PRINCIPAL = Pattern.compile("[\\w.@-]{1,64}");

  private final Transaction tx;
  private final Access access;
  private final Resolver resolver;
  private final List<Long> displacedTails = new ArrayList<>(0);

  public Namespace(Transaction tx, Identity caller) {
    this.tx = tx;
    this.access = new Access(caller);
    this.resolver = new Resolver(tx, access);
  }

  public void apply(Edit edit) {
    String path = edit.getPath();
    switch (edit.getChangeCase()) {
      case MKDIRS -> mkdirs(path);
      case RENAME -> rename(path, edit.getRename().getTarget(), edit.getRename().getReplace());
      case DELETE -> delete(path, edit.getDelete());
      case RESTORE -> place(Trash.takeOut(tx, path, access.caller()), path, false);
      case REQUIRE -> require(path, edit.getRequire());
      case ATTRIBUTES -> setAttributes(path, edit.getAttributes());
      case CHANGE_NOT_SET ->
          throw new QuarryException(ErrorCode.UNSUPPORTED, "the master does not know this change");
    }
  }

  /** The tails of files that lost their names. Sealing them sends appenders back to the path. */
  public List<Long> displacedTails() {
    return displacedTails;
  }

  /** Links an inode at a path, making missing parents. What it replaces goes to the trash. */
  public Inode place(Inode inode, String path, boolean replace) {
    Resolver.Reach reach = checkPlace(path, replace);
    long parent = reach.inode().getId();
    if (reach.missing().isEmpty()) {
      parent = reach.inode().getParent();
      Trash.add(tx, remove(reach.inode(), path, true), path, access.caller());
    } else {
      parent = makeFolders(parent, reach.missing().subList(0, reach.missing().size() - 1));
    }
    Inode placed = Inodes.link(tx, inode, parent, GfsPaths.name(path));
    Inodes.checkQuota(tx, parent, 0, path);
    return placed;
  }

  /** Refuses now what {@link #place} would refuse for something of this size. */
  public void checkRoom(String path, boolean replace, long bytes) {
    Resolver.Reach reach = checkPlace(path, replace);
    Inode found = reach.inode();
    if (reach.missing().isEmpty()) {
      Inodes.checkQuota(tx, found.getParent(), bytes - Inodes.usage(tx, found).getBytes(), path);
    } else {
      Inodes.checkQuota(tx, found.getId(), bytes, path);
    }
  }

  /** Unlinks an entry, if the caller may. */
  Inode remove(Inode inode, String path, boolean withContents) {
    if (inode.getId() == Inodes.ROOT) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "/ cannot be moved or removed");
    }
    access.checkRemoval(Inodes.get(tx, inode.getParent()), inode, path);
    if (withContents && Inodes.usage(tx, inode).getEntries() > 0) {
      access.check(inode, Access.READ | Access.WRITE | Access.ENTER, path);
    }
    if (inode.getTail() != 0 && inode.getWriter() == 0) {
      displacedTails.add(inode.getTail());
    }
    return Inodes.unlink(tx, inode);
  }

  private Resolver.Reach checkPlace(String path, boolean replace) {
    Resolver.Reach reach = resolver.reach(path);
    if (!reach.missing().isEmpty()) {
      access.check(reach.inode(), Access.WRITE | Access.ENTER, path);
    } else if (!replace) {
      throw Resolver.exists(path);
    }
    return reach;
  }

  private void mkdirs(String path) {
    Resolver.Reach reach = resolver.reach(path);
    if (!reach.inode().getFolder()) {
      throw Resolver.notAFolder(path);
    } else if (!reach.missing().isEmpty()) {
      access.check(reach.inode(), Access.WRITE | Access.ENTER, path);
      makeFolders(reach.inode().getId(), reach.missing());
      Inodes.checkQuota(tx, reach.inode().getId(), 0, path);
    }
  }

  private long makeFolders(long top, List<String> names) {
    long parent = top;
    for (String name : names) {
      Inode folder = Inodes.fresh(tx, access.caller(), true).build();
      parent = Inodes.link(tx, folder, parent, name).getId();
    }
    return parent;
  }

  private void rename(String source, String target, boolean replace) {
    Inode moved = resolver.get(source);
    Resolver.Reach reach = checkPlace(target, replace);
    if (reach.missing().size() > 1) {
      throw Resolver.notFound(GfsPaths.parent(target));
    }
    Inode replaced = reach.missing().isEmpty() ? reach.inode() : null;
    List<Long> aboveSource = ids(Inodes.ancestry(tx, moved.getId()));
    List<Long> aboveTarget = ids(Inodes.ancestry(tx, reach.inode().getId()));
    if (aboveTarget.contains(moved.getId())
        || (replaced != null && aboveSource.contains(replaced.getId()))) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "cannot move " + source + " to " + target + ": one is, or is inside, the other");
    }
    if (replaced != null) {
      Trash.add(tx, remove(replaced, target, true), target, access.caller());
    }
    long parent = replaced == null ? reach.inode().getId() : replaced.getParent();
    Inodes.link(tx, remove(moved, source, false), parent, GfsPaths.name(target));
    aboveTarget.retainAll(aboveSource); // The folders above both have not grown.
    Inodes.checkQuota(tx, parent, aboveTarget.get(0), 0, target);
  }

  private static List<Long> ids(List<Inode> inodes) {
    return new ArrayList<>(Lists.transform(inodes, Inode::getId));
  }

  private void delete(String path, Edit.Delete how) {
    Inode inode = how.getIfExists() ? resolver.find(path) : resolver.get(path);
    if (inode == null) {
      return;
    }
    if (!how.getRecursive() && Inodes.usage(tx, inode).getEntries() > 0) {
      throw new QuarryException(ErrorCode.NOT_EMPTY, path + " is a folder that is not empty");
    }
    Inode removed = remove(inode, path, true);
    if (how.getToTrash()) {
      Trash.add(tx, removed, path, access.caller());
    } else {
      Reaper.doom(tx, removed);
    }
  }

  private void require(String path, Edit.Require condition) {
    Inode inode = resolver.find(path);
    String problem = null;
    if ((inode != null) != condition.getExists()) {
      problem = inode == null ? " does not exist" : " already exists";
    } else if (inode != null && condition.getId() != 0 && condition.getId() != inode.getId()) {
      problem = " has been replaced";
    }
    if (problem != null) {
      throw new QuarryException(ErrorCode.PRECONDITION_FAILED, path + problem);
    }
  }

  private void setAttributes(String path, Edit.Attributes attributes) {
    Inode before = resolver.get(path);
    access.checkOwner(before, path);
    Inode.Builder inode = before.toBuilder();
    if (attributes.hasMode()) {
      inode.setMode(checkMode(attributes.getMode()));
    }
    if (attributes.hasOwner() && !attributes.getOwner().equals(before.getOwner())) {
      access.checkAdmin(path, "change an owner");
      inode.setOwner(checkPrincipal(attributes.getOwner()));
    }
    if (attributes.hasGroup()) {
      if (!access.caller().isIn(attributes.getGroup())) {
        access.checkAdmin(path, "give a file to a group of others");
      }
      inode.setGroup(checkPrincipal(attributes.getGroup()));
    }

    if (attributes.hasQuota()) {
      access.checkAdmin(path, "set a quota");
      if (!before.getFolder()) {
        throw Resolver.notAFolder(path);
      }
      inode.setQuota(attributes.getQuota());
    }
    Inode after = Inodes.put(tx, inode.build());
    if (attributes.hasModifiedMillis()) {
      Inodes.setModified(tx, after, attributes.getModifiedMillis());
    }
  }

  static int checkMode(int mode) {
    if ((mode & ~Access.ALL_MODE_BITS) != 0) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT, "mode %o is not between 0 and 1777".formatted(mode));
    }
    return mode;
  }

  private static String checkPrincipal(String name) {
    if (!PRINCIPAL.matcher(name).matches()) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT, "'" + name + "' cannot be the name of a user or a group");
    }
    return name;
  }
}
