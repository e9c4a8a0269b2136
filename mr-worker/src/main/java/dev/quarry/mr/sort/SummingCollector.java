package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;

/** Adds longs in their slots. This is the inner loop of every counting job. */
final class SummingCollector<K> extends CombiningCollector<K, Long> {
  SummingCollector(
      Encoder<K> keys, Encoder<Long> values, RecordSink sink, Memory memory, long budget) {
    super(keys, values, sink, memory, budget);
  }

  @Override
  public void emit(K key, Long value) throws IOException {
    Bytes encoded = keys.encode(key);
    int slot = table.findQuickly(encoded);
    if (slot >= 0) {
      fold(slot, value);
      absorbed++;
    } else {
      collect(encoded, value);
    }
  }

  @Override
  void fold(int slot, Long value) {
    table.setValue(slot, Math.addExact(table.value(slot), value));
  }

  @Override
  Bytes encodeHeld(long held) {
    return values.encode(held);
  }
}
