package dev.quarry.consensus;

import com.google.protobuf.MessageLite;

/**
 * Reads and changes that take effect together. It sees its own changes and those of every earlier
 * transaction, committed or not, and is valid only inside the function that it was given to.
 */
public interface Transaction extends View {
  /** The most that one transaction may write, counting each key, its value and 16 bytes. */
  int MAX_BYTES = 4 << 20;

  <V extends MessageLite> void put(Table<V> table, Key key, V value);

  void delete(Table<?> table, Key key);

  /**
   * Runs the action under the store's lock once this transaction is committed, after the actions of
   * earlier transactions and before the reply. It is dropped if leadership is lost first.
   */
  void afterCommit(Runnable action);

  /** Milliseconds since the epoch, fixed for the transaction. */
  long now();
}
