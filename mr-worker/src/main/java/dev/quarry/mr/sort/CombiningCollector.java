package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;

/**
 * Combines pairs in a hash table, which is emptied into the sink whenever it fills. If the table
 * fills with hardly anything combined, it steps aside for a while and pairs go straight through.
 */
abstract class CombiningCollector<K, V> implements Collector<K, V> {
  /** Beyond this a table misses the processor's caches so often that sorting is as cheap. */
  private static final long MAX_SLOT_BYTES = 24 << 20;

  /** After a table that did not pay, this many times its pairs go straight through. */
  private static final int BYPASS_FACTOR = 16;

  final Encoder<K> keys;
  final Encoder<V> values;
  final Arena arena;
  final KeyTable table;

  /** Pairs taken into the table since it was last empty. */
  long absorbed;

  private final RecordSink sink;
  private final long arenaBudget;
  private long toBypass;

  CombiningCollector(
      Encoder<K> keys, Encoder<V> values, RecordSink sink, Memory memory, long budget) {
    this.keys = keys;
    this.values = values;
    this.sink = sink;
    this.arena = new Arena(memory);
    this.arenaBudget = budget / 2;
    this.table = new KeyTable(memory, arena, Math.min(budget / 2, MAX_SLOT_BYTES));
  }

  /** Folds the value into a slot, which holds zero if its key is new. */
  abstract void fold(int slot, V value);

  /** Returns the encoding of the value that a slot's long stands for. */
  abstract Bytes encodeHeld(long held);

  /** Takes any pair. */
  final void collect(Bytes key, V value) throws IOException {
    if (toBypass > 0) {
      toBypass--;
      sink.add(key, values.encode(value));
      return;
    }
    fold(table.insert(key), value);
    absorbed++;
    if (table.isFull() || arena.bytes() > arenaBudget) {
      boolean paid = absorbed > table.size() + table.size() / 4;
      toBypass = paid ? 0 : BYPASS_FACTOR * absorbed;
      drain();
    }
  }

  @Override
  public void finish() throws IOException {
    drain();
    table.release();
  }

  private void drain() throws IOException {
    table.drain((key, held) -> sink.add(key, encodeHeld(held)));
    arena.clear();
    absorbed = 0;
  }
}
