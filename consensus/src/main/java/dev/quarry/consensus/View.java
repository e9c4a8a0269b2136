package dev.quarry.consensus;

import com.google.protobuf.MessageLite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Read access to one consistent state of the store. */
public interface View {
  <V extends MessageLite> @Nullable V get(Table<V> table, Key key);

  /** Up to {@code limit} rows, in order, that start with the prefix and are not before from. */
  <V extends MessageLite> List<Row<V>> scan(Table<V> table, Key prefix, Key from, int limit);

  default <V extends MessageLite> List<Row<V>> scan(Table<V> table, Key prefix, int limit) {
    return scan(table, prefix, prefix, limit);
  }
}
