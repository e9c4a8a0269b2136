package dev.quarry.gfs.master.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.AppendKey;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Destination;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.wire.GfsLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One caller's changes to files' bytes, within one transaction. No data moves. */
public final class Contents {
  /** How long a keyed append is remembered. */
  public static final Duration KEY_LIFETIME = Duration.ofDays(7);

  private final Transaction tx;
  private final Identity caller;
  private final int defaultReplication;
  private final Resolver resolver;
  private final Namespace namespace;

  public Contents(Transaction tx, Identity caller, int defaultReplication) {
    this.tx = tx;
    this.caller = caller;
    this.defaultReplication = defaultReplication;
    this.resolver = new Resolver(tx, caller);
    this.namespace = new Namespace(tx, caller);
  }

  public Namespace namespace() {
    return namespace;
  }

  /** The replication that is asked for, or the default for 0. */
  public int replication(int asked) {
    if (asked < 0 || asked > GfsLimits.REPLICAS) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "a file has from 1 to " + GfsLimits.REPLICAS + " replicas, not " + asked);
    }
    return asked == 0 ? defaultReplication : asked;
  }

  /** Refuses now what {@link #publish} would refuse for a draft of this size. */
  public void checkDestination(Destination destination, long bytes) {
    String path = destination.getPath();
    if (destination.hasCreate()) {
      checkNotAFolder(path);
      namespace.checkRoom(path, destination.getCreate().getOverwrite(), bytes);
    } else if (destination.hasSplice()) {
      resolver.file(path, Access.WRITE);
    }
  }

  /** Gives a draft's bytes their place. Returns false if that was a keyed append made before. */
  boolean publish(Inode draft, Destination destination) {
    String path = destination.getPath();
    if (destination.hasCreate()) {
      create(draft, path, destination.getCreate());
      return true;
    }
    boolean wanted = true;
    if (destination.hasSplice()) {
      Inode file = MustSealFirst.settled(resolver.file(path, Access.WRITE), path);
      long offset = checkOffset(file, destination.getSplice().getOffset(), path);
      spliceIn(file, offset, draft, path);
    } else {
      wanted = appendOnce(draft, path, destination.getAppendOnce().getKey());
    }
    Reaper.doom(tx, draft);
    return wanted;
  }

  /** The file that takes records at a path. It is created if there is none. */
  public Inode appendable(String path) {
    Inode file = writable(path);
    MustSealFirst.checkNoWriter(file, path);
    Inodes.checkQuota(tx, file.getParent(), 1, path);
    return file;
  }

  /** Cuts off as much as one change may, from the end. Returns whether there is more to cut. */
  public boolean truncate(String path, long length) {
    Inode file = MustSealFirst.settled(resolver.file(path, Access.WRITE), path);
    checkOffset(file, length, path);
    long end = file.getLength();
    for (int count = 0; end > length && count < GfsLimits.EXTENTS_PER_CHANGE; count++) {
      Extent last = requireNonNull(tx.get(Tables.EXTENTS, Key.of(file.getId(), end)));
      long start = Math.max(length, end - last.getLength());
      Extents.cut(tx, file.toBuilder().setLength(end).build(), start, end);
      end = start;
    }
    Inodes.resize(tx, file, end);
    return end > length;
  }

  public void concat(String target, List<String> sources) {
    GfsLimits.check(sources.size(), GfsLimits.BATCH_EDITS, "files in one concat");
    Inode file = MustSealFirst.settled(writable(target), target);
    List<Extent> extents = new ArrayList<>();
    for (String path : sources) {
      Inode source = MustSealFirst.settled(resolver.file(path, Access.READ), path);
      if (source.getId() == file.getId()) {
        throw new QuarryException(ErrorCode.INVALID_ARGUMENT, path + " is also the target");
      }
      extents.addAll(extentsOf(source));
      GfsLimits.check(extents.size(), GfsLimits.EXTENTS_PER_CHANGE, "extents in one change");
      Reaper.doom(tx, namespace.remove(source, path, false));
    }
    Extents.append(tx, file, extents);
    Inodes.checkQuota(tx, file.getParent(), 0, target);
  }

  /** Gives a page of a file's extents, from an offset, a new replication. Returns that page. */
  public List<Extents.Placed> setReplication(String path, int replication, long offset) {
    Inode before = resolver.file(path, Access.WRITE);
    Inode file =
        Inodes.put(tx, before.toBuilder().setReplication(replication(replication)).build());
    List<Extents.Placed> page = Extents.page(tx, file, offset);
    for (Extents.Placed placed : page) {
      Extents.remove(tx, file.getId(), placed);
      Extents.add(tx, file, placed);
    }
    return page;
  }

  private Inode writable(String path) {
    if (resolver.find(path) != null) {
      return resolver.file(path, Access.WRITE);
    }
    Inode file = Inodes.fresh(tx, caller, false).setReplication(defaultReplication).build();
    return namespace.place(file, path, false);
  }

  private void create(Inode draft, String path, Destination.Create how) {
    checkNotAFolder(path);
    Inode.Builder file = draft.toBuilder().setMode(Namespace.checkMode(how.getMode()));
    if (how.getModifiedMillis() != 0) {
      file.setModifiedMillis(how.getModifiedMillis());
    }
    namespace.place(file.build(), path, how.getOverwrite());
  }

  private boolean appendOnce(Inode draft, String path, String key) {
    GfsLimits.check(key.getBytes(UTF_8).length, GfsLimits.RECORD_KEY_BYTES, "bytes in a key");
    Inode file = appendable(path);
    Key stored = Key.of(file.getId()).plus(key);
    AppendKey earlier = tx.get(Tables.APPEND_KEYS, stored);
    if (earlier != null && !hasExpired(earlier, tx.now())) {
      return false;
    }
    tx.put(Tables.APPEND_KEYS, stored, AppendKey.newBuilder().setAppendedMillis(tx.now()).build());
    spliceIn(MustSealFirst.settled(file, path), file.getLength(), draft, path);
    return true;
  }

  public static boolean hasExpired(AppendKey key, long now) {
    return now - key.getAppendedMillis() > KEY_LIFETIME.toMillis();
  }

  private void spliceIn(Inode file, long offset, Inode draft, String path) {
    if (Extents.splice(tx, file, offset, extentsOf(draft)).getLength() > file.getLength()) {
      Inodes.checkQuota(tx, file.getParent(), 0, path);
    }
  }

  private List<Extent> extentsOf(Inode file) {
    return Lists.transform(
        Extents.overlapping(tx, file, 0, file.getLength()), Extents.Placed::extent);
  }

  private void checkNotAFolder(String path) {
    Inode existing = resolver.find(path);
    if (existing != null && existing.getFolder()) {
      throw Resolver.isAFolder(path);
    }
  }

  private static long checkOffset(Inode file, long offset, String path) {
    if (offset < 0 || offset > file.getLength()) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          path + " has " + file.getLength() + " bytes, so " + offset + " is outside it");
    }
    return offset;
  }
}
