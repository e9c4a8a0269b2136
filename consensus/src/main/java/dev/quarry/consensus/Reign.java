package dev.quarry.consensus;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a leader holds for one term: its working set, its lease and the batches on their way to the
 * log. One batch is in flight, and the transactions that run meanwhile gather in the next. It does
 * no I/O, is guarded by the store's lock, and is thrown away whole on any failure.
 */
final class Reign {
  private static final int MAX_WAITING_BYTES = 64 << 20;
  private static final int MAX_WAITING_REPLIES = 100_000;

  final long term;
  final WorkingSet rows;
  final Gathering gathering = new Gathering();

  private final boolean alone;
  private final Deque<Batch> batches = new ArrayDeque<>();
  private long lastSequence;
  private long waitingBytes;
  private int waitingReplies;
  private Lease lease;
  private Lease leaseInFlight = Lease.NONE;

  Reign(long term, WorkingSet rows, boolean alone) {
    this.term = term;
    this.rows = rows;
    this.alone = alone;
    this.lease = alone ? Lease.FOREVER : Lease.NONE;
    // An entry at once, even an empty one, proves that the term is still ours.
    openBatch(0);
  }

  boolean isOverloaded() {
    return waitingBytes > MAX_WAITING_BYTES || waitingReplies > MAX_WAITING_REPLIES;
  }

  /** Queues a finished transaction. Returns false if it need not wait for any batch. */
  boolean enqueue(OpenTransaction transaction, Reply<?> reply) {
    Batch batch = batchToWaitFor(transaction);
    if (batch == null) {
      return false;
    }
    for (OpenTransaction.Step step : transaction.steps) {
      step.write().sequence = batch.sequence;
      batch.writes.put(step.key(), step.write());
    }
    batch.bytes += transaction.bytes;
    batch.actions.addAll(transaction.actions);
    batch.replies.add(reply);
    waitingBytes += transaction.bytes;
    waitingReplies++;
    return true;
  }

  /** The batch to propose now, if none is in flight and it has gathered for long enough. */
  @Nullable Batch seal() {
    Batch next = batches.peekFirst();
    if (next == null || next.sealed) {
      return null;
    }
    // A batch that has a successor is full.
    int present = batches.size() > 1 ? Integer.MAX_VALUE : next.replies.size();
    if (!gathering.departs(System.nanoTime(), present)) {
      return null;
    }
    next.sealed = true;
    leaseInFlight = alone ? Lease.FOREVER : Lease.startingNow();
    return next;
  }

  /** Ends the flight of a committed batch and runs its actions. Its replies remain to be sent. */
  void retire(Batch batch) {
    rows.retire(batch);
    lease = leaseInFlight;
    // By index: an action may run a transaction that adds another.
    for (int i = 0; i < batch.actions.size(); i++) {
      batch.actions.get(i).run();
    }
    batches.remove(batch);
    waitingBytes -= batch.bytes;
    waitingReplies -= batch.replies.size();
    gathering.landed(System.nanoTime(), batch.replies.size(), waitingReplies);
  }

  List<Reply<?>> unsentReplies() {
    return batches.stream().flatMap(batch -> batch.replies.stream()).toList();
  }

  private @Nullable Batch batchToWaitFor(OpenTransaction transaction) {
    if (!transaction.steps.isEmpty()) {
      return openBatch(transaction.bytes);
    }
    // Checked after the reads, so a pause between them and this check cannot pass stale rows.
    double leaseUsed = lease.used();
    if (leaseUsed >= 1) {
      return openBatch(0);
    }
    Batch needed = transaction.actions.isEmpty() ? find(transaction.dependsOn) : batches.peekLast();
    if (leaseUsed > 0.5 && batches.isEmpty()) {
      openBatch(0); // Renews the lease before readers have to wait for it.
    }
    return needed;
  }

  private @Nullable Batch find(long sequence) {
    if (sequence != 0) {
      for (Batch batch : batches) {
        if (batch.sequence == sequence) {
          return batch;
        }
      }
    }
    return null;
  }

  private Batch openBatch(int roomBytes) {
    Batch last = batches.peekLast();
    if (last == null || last.sealed || last.bytes + roomBytes > Transaction.MAX_BYTES) {
      last = new Batch(++lastSequence);
      batches.addLast(last);
    }
    return last;
  }
}
