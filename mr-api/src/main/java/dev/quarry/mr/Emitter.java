package dev.quarry.mr;

import java.io.IOException;

/** Takes the pairs that a mapper or reducer produces. */
public interface Emitter<K, V> {
  /** Copies the pair, so the caller may reuse both objects at once. */
  void emit(K key, V value) throws IOException;
}
