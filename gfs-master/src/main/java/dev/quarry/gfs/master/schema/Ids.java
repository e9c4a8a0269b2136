package dev.quarry.gfs.master.schema;

import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;

/** Numbers that count up from 1 and are never used twice. */
public enum Ids {
  INODE,
  CHUNK,
  TRASH;

  public long last(View view) {
    Count last = view.get(Tables.COUNTS, Key.of(name()));
    return last == null ? 0 : last.getValue();
  }

  public long next(Transaction tx) {
    return reserve(tx, 1);
  }

  /** Returns the first of so many numbers. */
  public long reserve(Transaction tx, long count) {
    long last = last(tx);
    tx.put(Tables.COUNTS, Key.of(name()), Count.newBuilder().setValue(last + count).build());
    return last + 1;
  }
}
