package dev.quarry.consensus;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Key ranges that scans have found to hold no committed row.
 *
 * <p>RocksDB steps over deleted rows one by one until they are compacted away, so draining a queue
 * from its front would take quadratic time. With these ranges each deleted row is passed once.
 */
final class EmptyRanges {
  private static final int MAX_RANGES = 512;

  /** Disjoint ranges, from inclusive start to exclusive end. */
  private final NavigableMap<Key, Key> ranges = new TreeMap<>();

  /** The first key, not before the given one, that may hold a row. */
  Key skip(Key key) {
    Map.Entry<Key, Key> range = covering(key);
    return range == null ? key : range.getValue();
  }

  void add(Key start, Key end) {
    if (start.compareTo(end) >= 0) {
      return;
    }
    if (ranges.size() >= MAX_RANGES) {
      ranges.clear();
    }
    Map.Entry<Key, Key> before = covering(start);
    Key mergedStart = before == null ? start : before.getKey();
    Key mergedEnd = skip(end);
    ranges.subMap(mergedStart, mergedEnd).clear();
    ranges.put(mergedStart, mergedEnd);
  }

  void rowWritten(Key key) {
    Map.Entry<Key, Key> range = covering(key);
    if (range != null) {
      ranges.put(range.getKey(), key);
    }
  }

  private Map.@Nullable Entry<Key, Key> covering(Key key) {
    Map.Entry<Key, Key> range = ranges.floorEntry(key);
    return range != null && key.compareTo(range.getValue()) < 0 ? range : null;
  }
}
