package dev.quarry.bench.harness;

import org.jspecify.annotations.Nullable;

/**
 * One line of the final table: a figure of Quarry's, and what it is held against.
 *
 * @param target the least ratio to the peer or, with no peer, the most that the figure may be
 */
public record Row(String figure, Unit unit, @Nullable Peer peer, @Nullable Double target) {
  /** A figure of some system: the median of its samples or, if {@code best}, the best of them. */
  public record Peer(String system, String figure, boolean best) {}

  public static Row of(String figure, Unit unit) {
    return new Row(figure, unit, null, null);
  }

  public Row beside(String system) {
    return beside(system, figure);
  }

  public Row beside(String system, String itsFigure) {
    return new Row(figure, unit, new Peer(system, itsFigure, false), target);
  }

  public Row besideBestOf(String system) {
    return new Row(figure, unit, new Peer(system, figure, true), target);
  }

  public Row target(double value) {
    return new Row(figure, unit, peer, value);
  }
}
