package dev.quarry.gfs;

import dev.quarry.gfs.proto.Destination;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How to create a file.
 *
 * @param replication the number of replicas, or 0 for the cluster's default
 * @param overwrite whether a file of that name goes to the trash instead of being an error
 * @param modified the time to record, or null for that of the write
 */
public record CreateOptions(
    int replication, boolean overwrite, int mode, @Nullable Instant modified) {
  /** A new file that is private to its owner. */
  public static final CreateOptions DEFAULTS = new CreateOptions(0, false, 0600, null);

  public CreateOptions withReplication(int replicas) {
    return new CreateOptions(replicas, overwrite, mode, modified);
  }

  public CreateOptions withOverwrite(boolean replace) {
    return new CreateOptions(replication, replace, mode, modified);
  }

  public CreateOptions withMode(int permissions) {
    return new CreateOptions(replication, overwrite, permissions, modified);
  }

  public CreateOptions withModified(Instant time) {
    return new CreateOptions(replication, overwrite, mode, time);
  }

  Destination.Builder toDestination() {
    return Destination.newBuilder()
        .setReplication(replication)
        .setCreate(
            Destination.Create.newBuilder()
                .setOverwrite(overwrite)
                .setMode(mode)
                .setModifiedMillis(modified == null ? 0 : modified.toEpochMilli()));
  }
}
