package dev.quarry.mr.protocol;

import dev.quarry.mr.proto.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums of counters, by name. */
public final class Counts {
  /** Counters with further names are dropped, so that a job's record stays small. */
  private static final int MAX_NAMES = 1000;

  private final Map<String, Long> sums = new TreeMap<>();

  public void add(String name, long amount) {
    if (sums.size() < MAX_NAMES || sums.containsKey(name)) {
      sums.merge(name, amount, Long::sum);
    }
  }

  public void addAll(List<Count> counts) {
    counts.forEach(count -> add(count.getName(), count.getValue()));
  }

  public void subtractAll(List<Count> counts) {
    counts.forEach(count -> add(count.getName(), -count.getValue()));
  }

  /** The sums, ordered by name. */
  public List<Count> toList() {
    List<Count> counts = new ArrayList<>();
    sums.forEach((name, sum) -> counts.add(Count.newBuilder().setName(name).setValue(sum).build()));
    return counts;
  }
}
