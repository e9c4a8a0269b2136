package dev.quarry.gfs.chunkserver;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a replica's file. It tells all that a report to the master needs, so a chunkserver
 * starts without opening its sealed replicas.
 *
 * @param length what the replica held when it was sealed
 */
record ReplicaName(long chunk, long length, Kind kind) {
  private static final Pattern FORM = Pattern.compile("([0-7][0-9a-f]{15})-(\\d{1,9})\\.([a-z]+)");

  enum Kind {
    /** Taking appends. */
    OPEN,
    /** Being copied from other nodes. */
    COPY,
    /** Sealed, with every byte that it ever acknowledged. */
    CHUNK,
    /** Sealed after a crash, at the last append that could be verified. More may have been lost. */
    TORN,
    /** Sealed, and since found to have bad blocks. The others still serve until it is replaced. */
    DAMAGED;

    String suffix() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Optional<ReplicaName> parse(String fileName) {
    Matcher match = FORM.matcher(fileName);
    if (!match.matches()) {
      return Optional.empty();
    }
    long chunk = Long.parseLong(match.group(1), 16);
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.suffix().equals(match.group(3)))
        .map(kind -> new ReplicaName(chunk, Long.parseLong(match.group(2)), kind))
        .findAny();
  }

  /** The path below a disk's folder. Replicas are spread over 256 folders. */
  String relativePath() {
    String id = HexFormat.of().toHexDigits(chunk);
    return id.substring(14) + "/" + id + "-" + length + "." + kind.suffix();
  }
}
