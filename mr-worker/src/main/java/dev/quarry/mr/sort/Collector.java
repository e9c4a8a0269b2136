package dev.quarry.mr.sort;

import dev.quarry.mr.Codec;
import dev.quarry.mr.Combiner;
import dev.quarry.mr.Emitter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Serialises what a mapper emits and passes it on, combined if the job has a combiner. */
public interface Collector<K, V> extends Emitter<K, V> {
  /** Passes on whatever is held back. No pair may follow. */
  default void finish() throws IOException {}

  /** Returns a collector that holds back at most about {@code budget} bytes. */
  @SuppressWarnings("unchecked") // SUM is a Combiner<Long>, so V is Long.
  static <K, V> Collector<K, V> create(
      Codec<K> keyCodec,
      Codec<V> valueCodec,
      @Nullable Combiner<V> combiner,
      RecordSink sink,
      Memory memory,
      long budget) {
    Encoder<K> keys = new Encoder<>(keyCodec);
    Encoder<V> values = new Encoder<>(valueCodec);
    if (combiner == null) {
      return (key, value) -> sink.add(keys.encode(key), values.encode(value));
    }
    if (combiner == Combiner.SUM) {
      return (Collector<K, V>)
          new SummingCollector<>(keys, (Encoder<Long>) values, sink, memory, budget);
    }
    return new FoldingCollector<>(keys, values, combiner, sink, memory, budget);
  }
}
