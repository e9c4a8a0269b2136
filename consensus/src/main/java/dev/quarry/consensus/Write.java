package dev.quarry.consensus;

import com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;

/** A change to one key that is not yet committed: a put, or with no value a delete. */
final class Write {
  /** More than the framing of a change in a log entry. */
  private static final int OVERHEAD_BYTES = 16;

  final @Nullable MessageLite value;

  /** The batch that carries it, or 0 while its transaction is still running. */
  long sequence;

  Write(@Nullable MessageLite value) {
    this.value = value;
  }

  int bytes(Key key) {
    return OVERHEAD_BYTES + key.length() + (value == null ? 0 : value.getSerializedSize());
  }
}
