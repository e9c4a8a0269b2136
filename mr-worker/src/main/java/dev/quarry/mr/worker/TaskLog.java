package dev.quarry.mr.worker;

import com.google.protobuf.ByteString;
import dev.quarry.common.settings.Units;

/** What an attempt printed: its start and its end, with the middle cut out. Thread-safe. */
final class TaskLog {
  private static final int KEPT_AT_EACH_END = 16 * Units.KB;

  private ByteString head = ByteString.EMPTY;
  private ByteString tail = ByteString.EMPTY;
  private long dropped;

  synchronized void append(ByteString bytes) {
    int forHead = Math.min(bytes.size(), KEPT_AT_EACH_END - head.size());
    head = head.concat(bytes.substring(0, forHead));
    tail = tail.concat(bytes.substring(forHead));
    if (tail.size() > 2 * KEPT_AT_EACH_END) {
      trim();
    }
  }

  synchronized ByteString contents() {
    trim();
    String gap = dropped == 0 ? "" : "\n[" + dropped + " bytes left out]\n";
    return head.concat(ByteString.copyFromUtf8(gap)).concat(tail);
  }

  private void trim() {
    int excess = Math.max(0, tail.size() - KEPT_AT_EACH_END);
    dropped += excess;
    tail = ByteString.copyFrom(tail.substring(excess).toByteArray());
  }
}
