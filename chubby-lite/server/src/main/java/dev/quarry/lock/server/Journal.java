package dev.quarry.lock.server;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.proto.Notice;
import dev.quarry.lock.proto.WatchRequest;
import dev.quarry.lock.server.proto.StoredChange;
import dev.quarry.lock.server.proto.StoredWatch;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockPaths;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Numbers the changes and tells the watches. A watched change is stored, once however many watch
 * it, until all have acknowledged it, so a new leader can send what the old one could not. A change
 * that nobody watches costs no row.
 */
final class Journal {
  private static final int ROWS_PER_TRIM = 50_000;

  private record Watcher(LiveSession session, long id, long sinceRevision) {}

  private final Sessions sessions;
  private final LongSupplier clock;
  private final int maxWatches;
  private final SetMultimap<String, Watcher> watchers = HashMultimap.create();
  private final Deque<Long> storedRevisions = new ArrayDeque<>();

  Journal(View view, Settings settings, LongSupplier clock, Sessions sessions) {
    this.sessions = sessions;
    this.clock = clock;
    maxWatches = settings.get(LockSettings.MAX_WATCHES);
    for (Row<StoredWatch> row : Tables.all(view, Tables.WATCHES)) {
      add(sessions.get(row.key().longAt(0)), row.key().longAt(Long.BYTES), row.value());
    }
    Tables.all(view, Tables.CHANGES).forEach(row -> deliver(row.value()));
  }

  /** Returns the change's revision. */
  long record(Transaction transaction, Notice.Kind kind, String path) {
    long revision = Revisions.next(transaction);
    String parent = LockPaths.parent(path);
    if (watchers.containsKey(path) || watchers.containsKey(parent)) {
      StoredChange.Builder builder =
          StoredChange.newBuilder()
              .setNotice(Notice.newBuilder().setRevision(revision).setKind(kind).setPath(path));
      Metadata folder = Entries.get(transaction, parent);
      if (folder != null) {
        builder.setFolder(folder.getAcl());
      }
      StoredChange change = builder.build();
      transaction.put(Tables.CHANGES, Key.of(revision), change);
      transaction.afterCommit(() -> deliver(change));
    }
    return revision;
  }

  Nothing watch(Transaction transaction, Identity caller, WatchRequest request) {
    LiveSession session = sessions.require(transaction, caller, request.getWatch().getSession());
    long id = request.getWatch().getId();
    if (transaction.get(Tables.WATCHES, Key.of(session.id, id)) == null) {
      LockLimits.check(
          session.watches.size() + 1, maxWatches, "watches in a session (lock.max-watches)");
      String path = LockPaths.normalize(request.getPath());
      Metadata entry = Entries.find(transaction, caller, path);
      if (entry != null) {
        Permission.READ.check(caller, path, entry);
      }
      StoredWatch watch =
          StoredWatch.newBuilder()
              .setPath(path)
              .setSinceRevision(Revisions.last(transaction))
              .build();
      transaction.put(Tables.WATCHES, Key.of(session.id, id), watch);
      add(session, id, watch);
    }
    return Nothing.getDefaultInstance();
  }

  Nothing unwatch(Transaction transaction, Identity caller, Handle watch) {
    remove(transaction, sessions.require(transaction, caller, watch.getSession()), watch.getId());
    return Nothing.getDefaultInstance();
  }

  void remove(Transaction transaction, LiveSession session, long id) {
    StoredWatch watch = session.watches.remove(id);
    if (watch != null) {
      transaction.delete(Tables.WATCHES, Key.of(session.id, id));
      watchers.remove(watch.getPath(), new Watcher(session, id, watch.getSinceRevision()));
    }
  }

  boolean hasStoredChanges() {
    return !storedRevisions.isEmpty();
  }

  /** Deletes the changes that every session has acknowledged. */
  void trim(Transaction transaction) {
    long needed =
        sessions.all().stream()
            .mapToLong(session -> session.mailbox.oldestRevision())
            .min()
            .orElse(Long.MAX_VALUE);
    for (int i = 0;
        i < ROWS_PER_TRIM && !storedRevisions.isEmpty() && storedRevisions.element() < needed;
        i++) {
      transaction.delete(Tables.CHANGES, Key.of(storedRevisions.remove()));
    }
  }

  private void add(LiveSession session, long id, StoredWatch watch) {
    session.watches.put(id, watch);
    watchers.put(watch.getPath(), new Watcher(session, id, watch.getSinceRevision()));
  }

  private void deliver(StoredChange change) {
    Notice notice = change.getNotice();
    storedRevisions.add(notice.getRevision());
    Map<LiveSession, Notice.Builder> notices = new HashMap<>();
    for (Watcher watcher :
        Sets.union(
            watchers.get(notice.getPath()), watchers.get(LockPaths.parent(notice.getPath())))) {
      if (watcher.sinceRevision() < notice.getRevision()
          && Permission.READ.isGranted(watcher.session().owner, change.getFolder())) {
        notices
            .computeIfAbsent(watcher.session(), session -> notice.toBuilder())
            .addWatches(watcher.id());
      }
    }
    notices.forEach(
        (session, addressed) -> session.mailbox.post(addressed.build(), clock.getAsLong()));
  }
}
