package dev.quarry.lock;

import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.proto.Status;
import java.time.Instant;
import java.util.List;

/**
 * A file or folder, and the state of its lock.
 *
 * @param holders oldest first; at most the first hundred
 */
public record Entry(
    String path,
    boolean folder,
    boolean ephemeral,
    int size,
    long generation,
    Instant modified,
    String owner,
    String group,
    int mode,
    List<Holder> holders,
    int waiters) {
  /** One who holds the lock, under the label that it chose. */
  public record Holder(String label, boolean shared, long sequencer) {}

  static Entry of(Status status) {
    Metadata metadata = status.getMetadata();
    return new Entry(
        status.getPath(),
        metadata.getFolder(),
        metadata.getSession() != 0,
        metadata.getSize(),
        metadata.getGeneration(),
        Instant.ofEpochMilli(metadata.getModifiedMillis()),
        metadata.getAcl().getOwner(),
        metadata.getAcl().getGroup(),
        metadata.getAcl().getMode(),
        status.getHoldsList().stream()
            .map(hold -> new Holder(hold.getLabel(), hold.getShared(), hold.getSequencer()))
            .toList(),
        status.getWaiters());
  }
}
