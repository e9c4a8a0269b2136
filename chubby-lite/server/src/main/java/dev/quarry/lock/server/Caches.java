package dev.quarry.lock.server;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.Nothing;
import dev.quarry.lock.proto.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Which sessions cache which files. A change to a cached file waits until each has dropped it or
 * has ended. None of this is logged, so a new leader takes every caching session to hold every file
 * until it hears that the cache was emptied.
 */
final class Caches {
  private static final int FILES_PER_SESSION = 10_000;

  /** Not a failure: the transaction that threw it is to run again when the caches are clear. */
  static final class StillCached extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient CompletableFuture<?> cleared;

    /** To be run just before the second try, under the same hold of the store's lock. */
    final transient Runnable stopWaiting;

    StillCached(CompletableFuture<?> cleared, Runnable stopWaiting) {
      super(null, null, false, false);
      this.stopWaiting = stopWaiting;
      this.cleared = cleared;
    }
  }

  private final LongSupplier clock;
  private final SetMultimap<String, LiveSession> readers = HashMultimap.create();
  private final Map<String, CompletableFuture<?>> clearing = new HashMap<>();
  private final Multiset<String> waitingWriters = HashMultiset.create();
  private final Set<LiveSession> unflushed = new HashSet<>();
  private final CompletableFuture<Nothing> allFlushed = new CompletableFuture<>();

  Caches(LongSupplier clock) {
    this.clock = clock;
  }

  /** Takes over a session of an earlier term. */
  void inherit(LiveSession session) {
    if (session.stored.getCaches()) {
      unflushed.add(session);
    }
  }

  boolean awaitsFlush(LiveSession session) {
    return unflushed.contains(session);
  }

  void flushed(LiveSession session) {
    if (unflushed.remove(session) && unflushed.isEmpty()) {
      allFlushed.complete(Nothing.getDefaultInstance());
    }
  }

  /**
   * Whether the session may cache the file. Not while a writer waits, which could otherwise starve.
   */
  boolean admit(LiveSession session, String path) {
    boolean room =
        session.cachedFiles.size() < FILES_PER_SESSION || session.cachedFiles.contains(path);
    if (!session.stored.getCaches() || !room || waitingWriters.contains(path)) {
      return false;
    }
    session.cachedFiles.add(path);
    readers.put(path, session);
    return true;
  }

  /** Asks all who cache the file to drop it, and throws {@link StillCached} until they have. */
  void requireUncached(String path, Metadata entry) {
    if (entry.getFolder() || entry.getSession() != 0) {
      return;
    }
    CompletableFuture<?> cleared = clearing.get(path);
    if (cleared == null && (readers.containsKey(path) || !unflushed.isEmpty())) {
      cleared = invalidate(path);
      clearing.put(path, cleared);
    }
    if (cleared != null && !cleared.isDone()) {
      waitingWriters.add(path);
      throw new StillCached(cleared, () -> stopWaiting(path));
    }
  }

  private void stopWaiting(String path) {
    if (waitingWriters.remove(path, 1) == 1) {
      clearing.remove(path);
    }
  }

  void forget(LiveSession session) {
    session.cachedFiles.forEach(path -> readers.remove(path, session));
    flushed(session);
  }

  /** Lets the waiting writers go, to find that this master no longer leads. */
  void abandon() {
    allFlushed.complete(Nothing.getDefaultInstance());
  }

  private CompletableFuture<?> invalidate(String path) {
    List<CompletableFuture<Nothing>> drops = new ArrayList<>();
    if (!unflushed.isEmpty()) {
      drops.add(allFlushed);
    }
    for (LiveSession reader : readers.removeAll(path)) {
      reader.cachedFiles.remove(path);
      drops.add(reader.mailbox.invalidate(path, clock.getAsLong()));
    }
    return Futures.all(drops);
  }
}
