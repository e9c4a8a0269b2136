package dev.quarry.mr;

/**
 * A whole job: its input, mapper, shuffle, reducer and output.
 *
 * <pre>{@code
 * Job.read(new LineInput(context.inputs()))
 *     .map(Codecs.BYTES, Codecs.LONG, mapper)
 *     .combine(Combiner.SUM)
 *     .reduce(reducer, new TextOutput(context.output()));
 * }</pre>
 *
 * @param <I> the type of the input's records
 */
public sealed interface Job<I> {
  static <I> Source<I> read(InputFormat<I> input) {
    return new Source<>(input);
  }

  InputFormat<I> input();

  OutputFormat<?, ?> output();

  /** A job that has its input and still needs a mapper. */
  record Source<I>(InputFormat<I> input) {
    /** Maps records to pairs, which go on to be sorted and grouped by key. */
    public <K, V> Shuffle<I, K, V> map(Codec<K> keys, Codec<V> values, Mapper<I, K, V> mapper) {
      return new Shuffle<>(input, mapper, keys, values);
    }

    /** Maps records straight to the output: one part per split, with no sorting. */
    public <K, V> Job<I> mapOnly(Mapper<I, K, V> mapper, OutputFormat<K, V> output) {
      return new MapOnly<>(input, mapper, output);
    }
  }

  /** A job without a shuffle. */
  record MapOnly<I, K, V>(InputFormat<I> input, Mapper<I, K, V> mapper, OutputFormat<K, V> output)
      implements Job<I> {}

  /** A job whose shuffled pairs go to the output as they are. */
  record Sorted<I, K, V>(Shuffle<I, K, V> shuffle, OutputFormat<K, V> output)
      implements Shuffled<I> {}

  /** A job whose shuffled pairs go through a reducer. */
  record Reduced<I, K, V, L, W>(
      Shuffle<I, K, V> shuffle, Reducer<K, V, L, W> reducer, OutputFormat<L, W> output)
      implements Shuffled<I> {}

  /** A job with a shuffle. */
  sealed interface Shuffled<I> extends Job<I> {
    Shuffle<I, ?, ?> shuffle();

    @Override
    default InputFormat<I> input() {
      return shuffle().input();
    }
  }
}
