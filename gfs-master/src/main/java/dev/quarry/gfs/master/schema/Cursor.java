package dev.quarry.gfs.master.schema;

import com.google.protobuf.MessageLite;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.View;
import java.util.List;

/** Goes through a table a page at a time, over many transactions, and then starts again. */
public final class Cursor<V extends MessageLite> {
  private final Table<V> table;
  private final int pageRows;
  private Key from = Key.EMPTY;

  public Cursor(Table<V> table, int pageRows) {
    this.table = table;
    this.pageRows = pageRows;
  }

  public List<Row<V>> next(View view) {
    List<Row<V>> rows = view.scan(table, Key.EMPTY, from, pageRows);
    from = rows.size() < pageRows ? Key.EMPTY : rows.get(rows.size() - 1).key().successor();
    return rows;
  }

  public void resumeAt(Key key) {
    from = key;
  }

  /** Whether it is part of the way through the table. */
  public boolean isUnderWay() {
    return from.length() > 0;
  }
}
