package dev.quarry.bench.harness;

/** What a figure counts, and which way is better. */
public enum Unit {
  SECONDS("s", false),
  MILLISECONDS("ms", false),
  MIB("MiB", false),
  COUNT("", false),
  PER_SECOND("/s", true),
  MIB_PER_SECOND("MiB/s", true);

  final String symbol;
  final boolean moreIsBetter;

  Unit(String symbol, boolean moreIsBetter) {
    this.symbol = symbol;
    this.moreIsBetter = moreIsBetter;
  }
}
