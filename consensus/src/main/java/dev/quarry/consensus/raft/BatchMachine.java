package dev.quarry.consensus.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.quarry.consensus.disk.Checkpoints;
import dev.quarry.consensus.disk.Database;
import dev.quarry.consensus.proto.AppliedPosition;
import dev.quarry.consensus.proto.LogBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** Ratis's state machine: it copies committed batches into the database and decides nothing. */
final class BatchMachine extends BaseStateMachine {
  /** The reply to a batch that took effect. */
  static final Message APPLIED = Message.valueOf("applied");

  private final Path liveFolder;
  private final Database.Config databaseConfig;
  private final CheckpointStorage checkpoints;
  private final RaftEvents events;
  private final Consumer<RaftPeerId> onLeaderChanged;
  private volatile Database database;
  private volatile @Nullable LogFolder logFolder;

  // Only the applying thread uses these.
  private AppliedPosition position = AppliedPosition.getDefaultInstance();
  private long configurationTerm;

  BatchMachine(
      MemberConfig config,
      Database.Config databaseConfig,
      RaftEvents events,
      Consumer<RaftPeerId> onLeaderChanged)
      throws IOException {
    this.liveFolder = config.folder().resolve("live");
    this.databaseConfig = databaseConfig;
    this.checkpoints = new CheckpointStorage(config);
    this.events = events;
    this.onLeaderChanged = onLeaderChanged;
    this.database = restore();
  }

  /** Replaced when a checkpoint arrives from the leader, which happens only to a follower. */
  Database database() {
    return database;
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
      throws IOException {
    super.initialize(server, group, storage);
    Path folder = storage.getStorageDir().getCurrentDir().toPath();
    LogFolder log = new LogFolder(folder);
    // Ratis would wait for ever for the entries in between.
    if (log.firstIndex() > getLastAppliedTermIndex().getIndex() + 1) {
      throw new IOException("the checkpoint before log entry " + log.firstIndex() + " is missing");
    }
    TornTail.repair(folder);
    logFolder = log;
    getLifeCycle().startAndTransition(() -> {});
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    try {
      return completedFuture(apply(entry) ? APPLIED : Message.EMPTY);
    } catch (IOException | RuntimeException e) {
      // Ratis carries on past a failed future, which would leave this replica with a hole.
      events.failed(e);
      throw new IllegalStateException("Cannot apply entry " + entry.getIndex(), e);
    }
  }

  private boolean apply(LogEntryProto entry) throws IOException {
    ByteBuffer data = entry.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer();
    checkpoints.applied(data.remaining());
    LogBatch batch = LogBatch.parseFrom(data);
    Database.checkVersion(batch.getVersion(), "The master's log");
    long previous = position.getLogTerm() == entry.getTerm() ? position.getSequence() : 0;
    // A batch is built on those before it, so it is void without them.
    boolean inOrder = batch.getTerm() == entry.getTerm() && batch.getSequence() == previous + 1;
    position =
        AppliedPosition.newBuilder()
            .setVersion(Database.VERSION)
            .setLogTerm(entry.getTerm())
            .setLogIndex(entry.getIndex())
            .setSequence(inOrder ? batch.getSequence() : previous)
            .build();
    database.apply(inOrder ? batch.getChangesList() : List.of(), position);
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    return inOrder;
  }

  @Override
  public CompletableFuture<Void> flush(long logIndex) {
    try {
      requireNonNull(logFolder).syncIfChanged();
      return completedFuture(null);
    } catch (IOException e) {
      return failedFuture(e);
    }
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return checkpoints;
  }

  @Override
  public long takeSnapshot() {
    return checkpoints.advance(database);
  }

  /** Called when the last piece of the leader's checkpoint is here, before it replaces ours. */
  @Override
  public void pause() {
    if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
      getLifeCycle().transition(LifeCycle.State.PAUSED);
    }
    checkpoints.pause();
    try {
      checkpoints.syncReceived();
    } catch (IOException e) {
      events.failed(e);
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void reinitialize() throws IOException {
    database.close();
    database = restore();
    getLifeCycle().startAndTransition(() -> {});
  }

  private Database restore() throws IOException {
    Optional<Checkpoints.Saved> checkpoint = checkpoints.load();
    Checkpoints.restore(checkpoint, liveFolder);
    if (checkpoint.isPresent()) {
      position = checkpoint.get().position();
      setLastAppliedTermIndex(TermIndex.valueOf(position.getLogTerm(), position.getLogIndex()));
    }
    return new Database(liveFolder, databaseConfig);
  }

  @Override
  public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto members) {
    configurationTerm = term;
  }

  /** Follows the configuration entry that opens a term; the server's own term may have moved on. */
  @Override
  public void notifyLeaderReady() {
    events.elected(configurationTerm);
  }

  @Override
  public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
    onLeaderChanged.accept(leader);
  }

  @Override
  public void notifyNotLeader(Collection<TransactionContext> pending) {
    events.deposed();
  }

  @Override
  public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
    events.failed(cause);
  }

  @Override
  public void notifyServerShutdown(RoleInfoProto role, boolean wholeServer) {
    events.failed(new IOException("The other masters no longer count this one as a member"));
  }

  @Override
  public void close() {
    checkpoints.pause();
    database.close();
    // Ratis also closes the machine when it gives up by itself.
    events.failed(new IOException("Raft has stopped; the log above says why"));
  }
}
