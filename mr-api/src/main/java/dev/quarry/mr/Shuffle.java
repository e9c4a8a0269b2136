package dev.quarry.mr;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Comparator;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A job that has its mapper. Says how the pairs are combined, partitioned and ordered. */
public final class Shuffle<I, K, V> {
  private final InputFormat<I> input;
  private final Mapper<I, K, V> mapper;
  private final Codec<K> keys;
  private final Codec<V> values;
  private @Nullable Combiner<V> combiner;
  private @Nullable Partitioner<K> partitioner;
  private @Nullable Comparator<Bytes> sortOrder;
  private @Nullable Comparator<Bytes> grouping;
  private OptionalInt reducers = OptionalInt.empty();
  private boolean byRange;

  Shuffle(InputFormat<I> input, Mapper<I, K, V> mapper, Codec<K> keys, Codec<V> values) {
    this.input = input;
    this.mapper = mapper;
    this.keys = keys;
    this.values = values;
  }

  /** Folds the values of equal keys within each map. */
  public Shuffle<I, K, V> combine(Combiner<V> combiner) {
    this.combiner = combiner;
    return this;
  }

  /** Chooses each key's reducer, in place of a hash of its bytes. */
  public Shuffle<I, K, V> partitionBy(Partitioner<K> partitioner) {
    this.partitioner = partitioner;
    this.byRange = false;
    return this;
  }

  /**
   * Gives each reducer a range of keys, so that the parts in order are one sorted whole. The ranges
   * come from running the mapper on a sample of the input.
   */
  public Shuffle<I, K, V> partitionByRange() {
    this.partitioner = null;
    this.byRange = true;
    return this;
  }

  /** Orders encoded keys, in place of their unsigned bytes, which sort several times faster. */
  public Shuffle<I, K, V> sortBy(Comparator<Bytes> order) {
    this.sortOrder = order;
    return this;
  }

  /**
   * Passes encoded keys that compare as equal to one call of the reducer. The comparator must be a
   * coarser form of the sort order, and the partitioning must keep each group together.
   */
  public Shuffle<I, K, V> groupBy(Comparator<Bytes> grouping) {
    this.grouping = grouping;
    return this;
  }

  /** Fixes the number of reducers, for a job that is only right with that many. */
  public Shuffle<I, K, V> reducers(int count) {
    checkArgument(count > 0, "a shuffle needs at least one reducer");
    this.reducers = OptionalInt.of(count);
    return this;
  }

  /** Completes the job with a reducer. */
  public <L, W> Job<I> reduce(Reducer<K, V, L, W> reducer, OutputFormat<L, W> output) {
    return new Job.Reduced<>(this, reducer, output);
  }

  /** Completes the job without a reducer: the pairs are written in key order. */
  public Job<I> write(OutputFormat<K, V> output) {
    return new Job.Sorted<>(this, output);
  }

  public InputFormat<I> input() {
    return input;
  }

  public Mapper<I, K, V> mapper() {
    return mapper;
  }

  public Codec<K> keys() {
    return keys;
  }

  public Codec<V> values() {
    return values;
  }

  public @Nullable Combiner<V> combiner() {
    return combiner;
  }

  public @Nullable Partitioner<K> partitioner() {
    return partitioner;
  }

  public boolean isByRange() {
    return byRange;
  }

  /** Null stands for the order of unsigned bytes. */
  public @Nullable Comparator<Bytes> sortOrder() {
    return sortOrder;
  }

  /** Null stands for equal bytes. */
  public @Nullable Comparator<Bytes> grouping() {
    return grouping != null ? grouping : sortOrder;
  }

  public OptionalInt fixedReducers() {
    return reducers;
  }
}
