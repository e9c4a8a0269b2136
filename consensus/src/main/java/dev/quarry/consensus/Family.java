package dev.quarry.consensus;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The column families, one for each service. Ordinals are stored, so add only at the end. */
public enum Family {
  CLUSTER,
  GFS,
  JOBS,
  LOCKS;

  static List<String> columnNames() {
    return Arrays.stream(values()).map(family -> family.name().toLowerCase(Locale.ROOT)).toList();
  }
}
