package dev.quarry.mr;

/** Chooses the reducer of a key. Every task must make the same choice for the same key. */
@FunctionalInterface
public interface Partitioner<K> {
  /** Returns a number from 0 up to, not including, {@code reducers}. */
  int partition(K key, int reducers);
}
