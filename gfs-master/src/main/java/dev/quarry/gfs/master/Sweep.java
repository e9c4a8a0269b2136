package dev.quarry.gfs.master;

import com.google.protobuf.MessageLite;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Cursor;
import java.time.Duration;
import java.util.function.BiConsumer;

/** A chore that visits every row of a table, a page to a step, and then rests. */
final class Sweep<V extends MessageLite> implements Chore {
  private static final int PAGE = 500;

  private final Term term;
  private final Cursor<V> cursor;
  private final long restMillis;
  private final BiConsumer<Transaction, Row<V>> visitor;
  private long dueMillis;

  Sweep(Term term, Table<V> table, Duration rest, BiConsumer<Transaction, Row<V>> visitor) {
    this.term = term;
    this.cursor = new Cursor<>(table, PAGE);
    this.restMillis = rest.toMillis();
    this.visitor = visitor;
  }

  @Override
  public boolean step(Transaction tx) {
    if (term.millis() < dueMillis) {
      return false;
    }
    cursor.next(tx).forEach(row -> visitor.accept(tx, row));
    if (!cursor.isUnderWay()) {
      dueMillis = term.millis() + restMillis;
    }
    return cursor.isUnderWay();
  }
}
