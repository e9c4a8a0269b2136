package dev.quarry.consensus;

import com.google.protobuf.UnsafeByteOperations;
import dev.quarry.consensus.proto.KeyChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The transactions that share one Raft entry. Guarded by the store's lock until it is sealed. */
final class Batch {
  final long sequence;
  final Map<Key, Write> writes = new HashMap<>();
  final List<Runnable> actions = new ArrayList<>();
  final List<Reply<?>> replies = new ArrayList<>();

  /** An upper bound, since a key written twice is counted twice. */
  int bytes;

  /** Set when it is handed to Raft. From then on it takes no writes, only waiting readers. */
  boolean sealed;

  Batch(long sequence) {
    this.sequence = sequence;
  }

  /** The changes as they are logged. Needs no lock, as a sealed batch's writes never change. */
  List<KeyChange> changes() {
    List<KeyChange> changes = new ArrayList<>(writes.size());
    writes.forEach(
        (key, write) -> {
          KeyChange.Builder change =
              KeyChange.newBuilder().setKey(UnsafeByteOperations.unsafeWrap(key.array()));
          if (write.value != null) {
            change.setValue(write.value.toByteString());
          }
          changes.add(change.build());
        });
    return changes;
  }
}
