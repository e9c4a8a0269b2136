package dev.quarry.mr.master;

import com.google.protobuf.MessageLite;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Transport;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.protocol.JobStates;
import dev.quarry.mr.schedule.Effects;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Queues the scheduler's effects, and carries them out in order through store transactions. */
final class StoreEffects implements Effects {
  /** Leaves room for the row that crosses this mark, and for the transaction's own. */
  private static final int BYTES_PER_TRANSACTION = Transaction.MAX_BYTES / 8;

  private static final int ROW_OVERHEAD = 64;

  private record Effect(int bytes, Consumer<Transaction> apply) {}

  final Signals jobEnded = new Signals();
  final Signals mapFinished = new Signals();

  private final Queue<Effect> queue = new ArrayDeque<>();
  private final Transport transport;
  private final BiConsumer<AttemptId, QuarryException> startFailed;

  StoreEffects(Transport transport, BiConsumer<AttemptId, QuarryException> startFailed) {
    this.transport = transport;
    this.startFailed = startFailed;
  }

  /** Applies as many effects as fit. The rest wait for the next transaction. */
  void applyTo(Transaction transaction) {
    for (int bytes = 0; bytes < BYTES_PER_TRANSACTION && !queue.isEmpty(); ) {
      Effect effect = queue.remove();
      effect.apply.accept(transaction);
      bytes += effect.bytes;
    }
  }

  @Override
  public void saveJob(JobStatus job) {
    put(JobTables.JOBS, Key.of(job.getNumber()), job);
    if (JobStates.hasEnded(job.getState())) {
      afterCommit(() -> jobEnded.signal(job.getNumber()));
      mapFinished(job.getNumber());
    }
  }

  @Override
  public void saveSplits(SplitPage page) {
    AttemptId attempt = page.getAttempt();
    put(JobTables.SPLITS, Key.of(attempt.getJob(), attempt.getNumber(), page.getFirst()), page);
  }

  @Override
  public void saveWinner(Winner winner) {
    AttemptId id = winner.getAttempt();
    put(JobTables.WINNERS, Key.of(id.getJob(), id.getKindValue(), id.getTask()), winner);
  }

  @Override
  public void saveAttempt(AttemptStatus attempt) {
    put(JobTables.ATTEMPTS, Key.of(attempt.getId().getJob(), attempt.getId().getNumber()), attempt);
  }

  @Override
  public void start(NodeInfo worker, TaskSpec task) {
    afterCommit(
        () ->
            transport
                .endpoint(worker.getAddress())
                .call(JobProtocol.Nodes.START, task)
                .whenComplete(
                    (reply, thrown) -> {
                      if (thrown != null) {
                        startFailed.accept(task.getAttempt(), QuarryException.from(thrown));
                      }
                    }));
  }

  /** If the call is lost, the reply to the worker's next report repeats the order. */
  @Override
  public void stop(NodeInfo worker, AttemptId attempt) {
    afterCommit(
        () -> transport.endpoint(worker.getAddress()).call(JobProtocol.Nodes.STOP, attempt));
  }

  @Override
  public void mapFinished(long job) {
    afterCommit(() -> mapFinished.signal(job));
  }

  private <V extends MessageLite> void put(Table<V> table, Key key, V value) {
    int bytes = value.getSerializedSize() + ROW_OVERHEAD;
    queue.add(new Effect(bytes, transaction -> transaction.put(table, key, value)));
  }

  private void afterCommit(Runnable action) {
    queue.add(new Effect(0, transaction -> transaction.afterCommit(action)));
  }
}
