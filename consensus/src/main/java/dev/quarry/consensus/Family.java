package dev.quarry.consensus;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The column families, one for each service. Their numbers are stored, and count up from 0. */
public enum Family {
  CLUSTER(0),
  GFS(1),
  JOBS(2),
  LOCKS(3);

  final int number;

  Family(int number) {
    this.number = number;
  }

  static List<String> columnNames() {
    return Arrays.stream(values()).map(family -> family.name().toLowerCase(Locale.ROOT)).toList();
  }
}
