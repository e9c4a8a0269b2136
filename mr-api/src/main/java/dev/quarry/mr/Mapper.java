package dev.quarry.mr;

/** Turns each input record into any number of pairs. One instance sees one split. */
@FunctionalInterface
public interface Mapper<I, K, V> {
  void map(I record, Emitter<K, V> out) throws Exception;

  /** Runs after the split's last record. */
  default void finish(Emitter<K, V> out) throws Exception {}
}
