package dev.quarry.consensus;

import com.google.protobuf.MessageLite;
import dev.quarry.consensus.disk.Database;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The committed state at one moment. Any thread may read it, without the store's lock. */
public final class Snapshot implements View, AutoCloseable {
  private final Database.Frozen frozen;

  Snapshot(Database.Frozen frozen) {
    this.frozen = frozen;
  }

  @Override
  public <V extends MessageLite> @Nullable V get(Table<V> table, Key key) {
    byte[] stored = frozen.get(table.storedKey(key).array());
    return stored == null ? null : table.parse(stored);
  }

  @Override
  public <V extends MessageLite> List<Row<V>> scan(
      Table<V> table, Key prefix, Key from, int limit) {
    List<Row<V>> rows = new ArrayList<>();
    if (limit > 0) {
      frozen.scan(
          table.scanStart(prefix, from).array(),
          table.scanEnd(prefix).array(),
          (key, value) -> {
            rows.add(table.row(new Key(key), table.parse(value)));
            return rows.size() < limit;
          });
    }
    return rows;
  }

  @Override
  public void close() {
    frozen.close();
  }
}
