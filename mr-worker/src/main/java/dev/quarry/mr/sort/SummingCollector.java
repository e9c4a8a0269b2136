package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;

/**
 * Adds longs in their slots. This is the inner loop of every counting job.
 *
 * <p>Most of its time would go in waiting for slots that are not in the processor's cache. So pairs
 * are held in a batch, which a tight loop looks up with many loads under way at once.
 */
final class SummingCollector<K> extends CombiningCollector<K, Long> {
  /** A pair in the batch is its key's head and tail, and its value. */
  private static final int PAIR = KeyTable.SLOT;

  private final long[] batch = new long[128 * PAIR];
  private int batched;

  SummingCollector(
      Encoder<K> keys, Encoder<Long> values, RecordSink sink, Memory memory, long budget) {
    super(keys, values, sink, memory, budget);
  }

  @Override
  public void emit(K key, Long value) throws IOException {
    Bytes encoded = keys.encode(key);
    if (!KeyTable.isPackable(encoded)) {
      collect(encoded, value);
      return;
    }
    int at = batched;
    batch[at] = KeyTable.head(encoded);
    batch[at + 1] = KeyTable.tail(encoded);
    batch[at + 2] = value;
    batched = at + PAIR;
    if (batched == batch.length) {
      addBatch();
    }
  }

  @Override
  public void finish() throws IOException {
    addBatch();
    super.finish();
  }

  @Override
  void fold(int slot, Long value) {
    table.setValue(slot, Math.addExact(table.value(slot), value));
  }

  @Override
  Bytes encodeHeld(long held) {
    return values.encode(held);
  }

  private void addBatch() throws IOException {
    int absent = table.addToPresent(batch, batched);
    absorbed += (batched - absent) / PAIR;
    batched = 0;
    for (int at = 0; at < absent; at += PAIR) {
      collect(table.unpack(batch[at], batch[at + 1]), batch[at + 2]);
    }
  }
}
