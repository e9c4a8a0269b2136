package dev.quarry.consensus;

import com.google.protobuf.MessageLite;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The most recently used committed rows, parsed, and the keys known to be absent. */
final class RowCache {
  /** The heap that a map entry, its key and a small message take beyond their bytes. */
  private static final int OVERHEAD_BYTES = 256;

  private final long capacityBytes;
  private final Map<Key, Optional<MessageLite>> rows = new LinkedHashMap<>(1024, 0.75f, true);
  private long bytes;

  RowCache(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  @Nullable MessageLite get(Key key, Supplier<@Nullable MessageLite> load) {
    Optional<MessageLite> cached = rows.get(key);
    if (cached != null) {
      return cached.orElse(null);
    }
    MessageLite loaded = load.get();
    put(key, loaded);
    return loaded;
  }

  void put(Key key, @Nullable MessageLite value) {
    Optional<MessageLite> row = Optional.ofNullable(value);
    Optional<MessageLite> replaced = rows.put(key, row);
    bytes += weight(key, row) - (replaced == null ? 0 : weight(key, replaced));
    while (bytes > capacityBytes) {
      Iterator<Map.Entry<Key, Optional<MessageLite>>> byAge = rows.entrySet().iterator();
      Map.Entry<Key, Optional<MessageLite>> oldest = byAge.next();
      bytes -= weight(oldest.getKey(), oldest.getValue());
      byAge.remove();
    }
  }

  private static int weight(Key key, Optional<MessageLite> row) {
    return OVERHEAD_BYTES + key.length() + (row.isEmpty() ? 0 : row.get().getSerializedSize());
  }
}
