package dev.quarry.lock;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.lock.proto.KeepAliveReply;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.Notice;
import dev.quarry.lock.proto.OpenReply;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the news that keep-alives bring to a session's cache and watches. Thread-safe. */
final class Inbox {
  private static final long CACHE_BYTES = 32L * Units.MB;

  private final Map<Long, Watch> watches = new HashMap<>();
  private @Nullable Cache<String, Contents> cache;
  private long cacheEpoch;
  private long term;
  private long revision;
  private long invalidation;

  Inbox(OpenReply opened) {
    term = opened.getTerm();
  }

  synchronized KeepAliveRequest.Builder acknowledgement() {
    return KeepAliveRequest.newBuilder()
        .setTerm(term)
        .setRevision(revision)
        .setInvalidation(invalidation);
  }

  synchronized void receive(KeepAliveReply reply) {
    if (reply.getTerm() != term) {
      // A new leader does not know what is cached here.
      term = reply.getTerm();
      invalidation = 0;
      cacheEpoch++;
      cache = null;
    }
    if (reply.getStalePathsCount() > 0) {
      invalidation = reply.getInvalidation();
      cacheEpoch++;
      if (cache != null) {
        cache.invalidateAll(reply.getStalePathsList());
      }
    }
    for (Notice notice : reply.getNoticesList()) {
      revision = notice.getRevision();
      for (long id : notice.getWatchesList()) {
        Watch watch = watches.get(id);
        if (watch != null && !watch.offer(Change.of(notice))) {
          watch.close();
        }
      }
    }
  }

  synchronized @Nullable Contents cached(String path) {
    return cache == null ? null : cache.getIfPresent(path);
  }

  /** Changes with each invalidation, which may overtake the reply that it concerns. */
  synchronized long cacheEpoch() {
    return cacheEpoch;
  }

  synchronized void cache(String path, Contents contents, long epochBeforeReading) {
    if (epochBeforeReading == cacheEpoch) {
      if (cache == null) {
        cache =
            CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(CACHE_BYTES)
                .weigher((String key, Contents value) -> key.length() + value.bytes().size())
                .build();
      }
      cache.put(path, contents);
    }
  }

  synchronized void addWatch(long id, Watch watch) {
    watches.put(id, watch);
  }

  synchronized void removeWatch(long id) {
    watches.remove(id);
  }

  synchronized void close(QuarryException reason) {
    cache = null;
    watches.values().forEach(watch -> watch.fail(reason));
    watches.clear();
  }
}
