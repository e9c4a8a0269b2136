package dev.quarry.mr;

/** Turns each key and its values into any number of pairs. One instance sees one partition. */
@FunctionalInterface
public interface Reducer<K, V, L, W> {
  /**
   * Called once per key, in the keys' order. The values are a stream: they come in no set order,
   * can be iterated once, and need not fit in memory.
   */
  void reduce(K key, Iterable<V> values, Emitter<L, W> out) throws Exception;

  /** Runs after the partition's last key. */
  default void finish(Emitter<L, W> out) throws Exception {}
}
