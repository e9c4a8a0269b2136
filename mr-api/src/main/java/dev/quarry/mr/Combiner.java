package dev.quarry.mr;

/**
 * Folds two values of one key into one, before the shuffle. It must be associative and commutative,
 * because it runs on any of a key's values in any order, or on none.
 */
@FunctionalInterface
public interface Combiner<V> {
  /** Adds longs, which the engine does in place. Overflow fails the job. */
  Combiner<Long> SUM = Math::addExact;

  V combine(V left, V right);
}
