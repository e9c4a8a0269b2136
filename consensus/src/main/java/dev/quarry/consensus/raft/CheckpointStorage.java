package dev.quarry.consensus.raft;

import dev.quarry.consensus.disk.Checkpoints;
import dev.quarry.consensus.disk.Database;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * Offers the database's checkpoints to Ratis as its snapshots. They are made in the background,
 * because the thread on which Ratis asks for them is the one that commits.
 */
final class CheckpointStorage implements StateMachineStorage {
  /** Replaying an entry costs about as much as this many bytes of changes, however small it is. */
  private static final int ENTRY_COST_BYTES = 512;

  private final Checkpoints checkpoints;
  private final long intervalBytes;
  private volatile @Nullable SnapshotInfo latest;
  private @Nullable CompletableFuture<Checkpoints.Saved> saving;
  private long unsavedBytes;
  private boolean paused;

  CheckpointStorage(MemberConfig config) {
    checkpoints = new Checkpoints(config.folder(), config.alone() ? 1 : 3);
    intervalBytes = config.checkpointBytes();
  }

  /** Finds the latest checkpoint, at the start or once one has been received. */
  synchronized Optional<Checkpoints.Saved> load() throws IOException {
    checkpoints.recover();
    Optional<Checkpoints.Saved> saved = checkpoints.latest();
    saved.ifPresent(this::publish);
    paused = false;
    return saved;
  }

  synchronized void applied(int entryBytes) {
    unsavedBytes += ENTRY_COST_BYTES + entryBytes;
  }

  /** Starts a checkpoint if one is due. Returns the index of one that has just finished, if any. */
  synchronized long advance(Database database) {
    if (saving != null && saving.isDone()) {
      Checkpoints.Saved saved = saving.join();
      saving = null;
      publish(saved);
      return saved.position().getLogIndex();
    }
    if (saving == null && !paused && unsavedBytes >= intervalBytes) {
      unsavedBytes = 0;
      saving =
          CompletableFuture.supplyAsync(
              () -> save(database), task -> new Thread(task, "checkpoint").start());
    }
    return RaftLog.INVALID_LOG_INDEX;
  }

  /** Waits for a checkpoint under way, and starts no other until {@link #load}. */
  synchronized void pause() {
    paused = true;
    if (saving != null) {
      saving.exceptionally(failure -> null).join();
      saving = null;
    }
  }

  void syncReceived() throws IOException {
    checkpoints.syncInbox();
  }

  @Override
  public @Nullable SnapshotInfo getLatestSnapshot() {
    return latest;
  }

  @Override
  public File getSnapshotDir() {
    return checkpoints.root().toFile();
  }

  @Override
  public File getTmpDir() {
    return checkpoints.inbox().toFile();
  }

  @Override
  public void init(RaftStorage storage) {}

  @Override
  public void format() {}

  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}

  private Checkpoints.Saved save(Database database) {
    try {
      return checkpoints.save(database);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void publish(Checkpoints.Saved saved) {
    latest =
        new FileListSnapshotInfo(
            saved.files().stream().map(file -> new FileInfo(file, null)).toList(),
            saved.position().getLogTerm(),
            saved.position().getLogIndex());
  }
}
