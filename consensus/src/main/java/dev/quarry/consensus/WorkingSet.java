package dev.quarry.consensus;

import com.google.protobuf.MessageLite;
import dev.quarry.consensus.disk.Database;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The leader's picture of the store: uncommitted writes laid over the committed rows. All keys here
 * are stored keys. Guarded by the store's lock.
 *
 * <p>A batch reaches the database before it is retired here, outside the lock. Nobody notices,
 * because until then its writes still cover the same keys.
 */
final class WorkingSet {
  final NavigableMap<Key, Write> uncommitted = new TreeMap<>();

  private final Database database;
  private final RowCache cache;
  private final EmptyRanges emptyRanges = new EmptyRanges();

  WorkingSet(Database database, long cacheBytes) {
    this.database = database;
    this.cache = new RowCache(cacheBytes);
  }

  @Nullable MessageLite committedRow(Table<?> table, Key key) {
    return cache.get(
        key,
        () -> {
          byte[] stored = database.get(key.array());
          return stored == null ? null : table.parse(stored);
        });
  }

  /** Visits the committed rows of a range in order, until the visitor returns false. */
  void scanCommitted(Key start, Key end, BiPredicate<Key, byte[]> visitor) {
    Key resume = emptyRanges.skip(start);
    if (resume.compareTo(end) >= 0) {
      return;
    }
    Key[] firstRow = {end};
    database.scan(
        resume.array(),
        end.array(),
        (bytes, value) -> {
          Key key = new Key(bytes);
          if (key.compareTo(firstRow[0]) < 0) {
            firstRow[0] = key;
          }
          return visitor.test(key, value);
        });
    emptyRanges.add(start, firstRow[0]);
  }

  /** Takes note that the batch is now in the database. */
  void retire(Batch batch) {
    batch.writes.forEach(
        (key, write) -> {
          uncommitted.remove(key, write);
          cache.put(key, write.value);
          if (write.value != null) {
            emptyRanges.rowWritten(key);
          }
        });
  }
}
