package dev.quarry.gfs.master.tree;

import com.google.common.collect.Lists;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Link;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.SnapshotRequest;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.GfsPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Copies a file or a tree from a frozen view into a draft, in as many transactions as it takes. The
 * copy shares its source's chunks, which the caller must keep from being collected meanwhile.
 */
public final class TreeCopy {
  private static final int ROWS_PER_STEP = 500;

  /** What a copy needs from the master. */
  public interface Host {
    /** Runs a transaction, and waits for it to commit. */
    <R> R run(Function<Transaction, R> work);

    /** Seals a chunk, and returns its length. */
    long seal(long chunk);
  }

  private final View source;
  private final Access access;
  private final SnapshotRequest request;
  private final long session;
  private final Host host;
  private final List<Consumer<Transaction>> step = new ArrayList<>();
  private int stepRows;
  private long nextId;
  private long draft;

  public TreeCopy(View source, Identity caller, SnapshotRequest request, long session, Host host) {
    this.source = source;
    this.access = new Access(caller);
    this.request = request;
    this.session = session;
    this.host = host;
  }

  /** Builds the draft. If it fails, the draft goes when the session ends. */
  public void build() {
    Inode top = new Resolver(source, access).get(request.getSource());
    host.run(
        tx -> {
          draft = Ids.INODE.reserve(tx, Inodes.usage(source, top).getEntries() + 1);
          nextId = draft + 1;
          Inode copy = blank(top, draft, tx.now()).setDraft(true).build();
          return Writes.setWriter(tx, copy, session);
        });
    fill(top, draft, request.getSource(), 0);
    flush();
  }

  public void publish(Transaction tx, Namespace namespace) {
    namespace.place(Writes.setWriter(tx, held(tx), 0), request.getTarget(), request.getReplace());
  }

  private void fill(Inode original, long copy, String path, int depth) {
    GfsLimits.check(depth, GfsLimits.PATH_DEPTH, "levels in a tree");
    access.check(original, original.getFolder() ? Access.READ | Access.ENTER : Access.READ, path);
    if (original.getFolder()) {
      fillFolder(original, copy, path, depth);
    } else {
      fillFile(original, copy);
    }
    if (request.getKeepAttributes()) {
      long modified = Inodes.modifiedMillis(source, original);
      add(1, tx -> Inodes.setModified(tx, Inodes.get(tx, copy), modified));
    }
  }

  private void fillFolder(Inode original, long copy, String path, int depth) {
    Key folder = Key.of(original.getId());
    List<Row<Link>> links = source.scan(Tables.LINKS, folder, ROWS_PER_STEP);
    while (!links.isEmpty()) {
      for (Row<Link> link : links) {
        Inode child = Inodes.get(source, link.value().getInode());
        long id = nextId++;
        add(1, tx -> Inodes.link(tx, blank(child, id, tx.now()).build(), copy, child.getName()));
        fill(child, id, GfsPaths.child(path, child.getName()), depth + 1);
      }
      Key next = links.get(links.size() - 1).key().successor();
      links = source.scan(Tables.LINKS, folder, next, ROWS_PER_STEP);
    }
  }

  private void fillFile(Inode original, long copy) {
    for (long offset = 0; offset < original.getLength(); ) {
      List<Extents.Placed> page = Extents.page(source, original, offset);
      append(copy, Lists.transform(page, Extents.Placed::extent));
      offset = page.get(page.size() - 1).end();
    }
    if (original.getTail() != 0) {
      append(copy, List.of(Chunks.whole(original.getTail(), host.seal(original.getTail()))));
    }
  }

  private void append(long copy, List<Extent> extents) {
    add(extents.size(), tx -> Extents.append(tx, Inodes.get(tx, copy), extents));
  }

  private Inode.Builder blank(Inode original, long id, long now) {
    Inode.Builder copy = Inodes.fresh(id, now, access.caller(), original.getFolder());
    // A mode that is safe under one owner and group need not be safe under others.
    boolean mayKeep = access.caller().isAdmin() || original.getOwner().equals(copy.getOwner());
    if (request.getKeepAttributes() && mayKeep) {
      copy.setOwner(original.getOwner()).setGroup(original.getGroup()).setMode(original.getMode());
    }
    return copy.setReplication(original.getReplication());
  }

  private void add(int rows, Consumer<Transaction> change) {
    if (stepRows + rows > ROWS_PER_STEP) {
      flush();
    }
    step.add(change);
    stepRows += rows;
  }

  private void flush() {
    host.run(
        tx -> {
          Inode top = held(tx);
          step.forEach(change -> change.accept(tx));
          return top;
        });
    step.clear();
    stepRows = 0;
  }

  private Inode held(Transaction tx) {
    return new Writes(tx, session, chunk -> {}).held(draft, request.getTarget());
  }
}
