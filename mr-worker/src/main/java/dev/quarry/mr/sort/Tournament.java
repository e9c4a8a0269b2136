package dev.quarry.mr.sort;

import com.google.common.io.Closer;
import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges runs with a tree of losers. Matches are decided by the first eight bytes of each run's
 * key, kept in one array, and look at whole keys only on a tie.
 */
final class Tournament implements Records {
  private final RunReader[] readers;
  private final @Nullable Comparator<Bytes> order;
  private final long[] prefixes;
  private final boolean[] ended;

  /** Node n has the children 2n and 2n + 1, and reader r is the leaf readers.length + r. */
  private final int[] losers;

  private int winner = -1;

  Tournament(List<Run> runs, @Nullable Comparator<Bytes> order, Memory memory) {
    this.readers = runs.stream().map(run -> new RunReader(run, memory)).toArray(RunReader[]::new);
    this.order = order;
    this.prefixes = new long[readers.length];
    this.ended = new boolean[readers.length];
    this.losers = new int[readers.length];
  }

  @Override
  public boolean next() throws IOException {
    if (winner < 0) {
      return start();
    }
    int best = winner;
    advance(best);
    for (int node = (best + readers.length) >>> 1; node > 0; node >>>= 1) {
      int rival = losers[node];
      long rivalPrefix = prefixes[rival];
      long bestPrefix = prefixes[best];
      // Arithmetic in place of a branch, which would be mispredicted half the time.
      int rivalWins = (int) ((rivalPrefix - bestPrefix) >> 63);
      if (rivalPrefix == bestPrefix) {
        rivalWins = winsTie(rival, best) ? -1 : 0;
      }
      int swap = (rival ^ best) & rivalWins;
      losers[node] = rival ^ swap;
      best ^= swap;
    }
    winner = best;
    return !ended[best];
  }

  @Override
  public Bytes key() {
    return readers[winner].key();
  }

  @Override
  public Bytes value() {
    return readers[winner].value();
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      Arrays.stream(readers).forEach(closer::register);
    }
  }

  private boolean start() throws IOException {
    if (readers.length == 0) {
      return false;
    }
    winner = play(1);
    return !ended[winner];
  }

  /** Plays the first round of a subtree, and returns its winner. */
  private int play(int node) throws IOException {
    if (node >= readers.length) {
      advance(node - readers.length);
      return node - readers.length;
    }
    int left = play(2 * node);
    int right = play(2 * node + 1);
    boolean leftWins =
        prefixes[left] == prefixes[right] ? winsTie(left, right) : prefixes[left] < prefixes[right];
    losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  /** Prefixes drop their last bit, so that they are never negative and can be subtracted. */
  private void advance(int reader) throws IOException {
    if (readers[reader].next()) {
      prefixes[reader] = order == null ? RecordLayout.prefix(readers[reader].key(), 0) >>> 1 : 0;
    } else {
      prefixes[reader] = Long.MAX_VALUE;
      ended[reader] = true;
    }
  }

  private boolean winsTie(int reader, int rival) {
    if (ended[reader] || ended[rival]) {
      return ended[rival];
    }
    Bytes key = readers[reader].key();
    Bytes rivalKey = readers[rival].key();
    int comparison = order == null ? key.compareTo(rivalKey) : order.compare(key, rivalKey);
    return comparison < 0 || (comparison == 0 && reader < rival);
  }
}
