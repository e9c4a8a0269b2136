package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Combiner;
import java.io.IOException;

/** Applies any combiner. A slot holds one more than the arena address of its encoded value. */
final class FoldingCollector<K, V> extends CombiningCollector<K, V> {
  private final Combiner<V> combiner;
  private final Bytes noKey = new Bytes();
  private final Bytes heldValue = new Bytes();

  FoldingCollector(
      Encoder<K> keys,
      Encoder<V> values,
      Combiner<V> combiner,
      RecordSink sink,
      Memory memory,
      long budget) {
    super(keys, values, sink, memory, budget);
    this.combiner = combiner;
  }

  @Override
  public void emit(K key, V value) throws IOException {
    collect(keys.encode(key), value);
  }

  @Override
  void fold(int slot, V value) {
    long held = table.value(slot);
    if (held == 0) {
      store(slot, values.encode(value));
      return;
    }
    Bytes old = encodeHeld(held);
    int offset = old.offset();
    int length = old.length();
    byte[] page = old.array();
    Bytes combined = values.encode(combiner.combine(values.decode(old), value));
    if (combined.length() == length) {
      System.arraycopy(combined.array(), combined.offset(), page, offset, length);
    } else {
      store(slot, combined);
    }
  }

  @Override
  Bytes encodeHeld(long held) {
    arena.read((int) (held - 1), noKey, heldValue);
    return heldValue;
  }

  private void store(int slot, Bytes value) {
    table.setValue(slot, arena.add(noKey, value) + 1L);
  }
}
