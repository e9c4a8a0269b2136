package dev.quarry.consensus;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.RequestId;
import dev.quarry.consensus.proto.StoredResult;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The last reply to each slot of each client, kept in the store so that it survives fail-over. */
final class RequestResults {
  /** Far longer than any client retries, and than masters' clocks should differ. */
  static final Duration KEPT = Duration.ofHours(1);

  private static final int ROWS_PER_SWEEP = 1000;
  private static final Table<StoredResult> RESULTS =
      new Table<>(Family.CLUSTER, 'r', StoredResult.parser());

  private Key sweepFrom = Key.EMPTY;

  static <R extends MessageLite> R once(
      OpenTransaction transaction, RequestId id, Parser<R> parser, Function<Transaction, R> work) {
    if (id.getSequence() == 0) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "the request has no id");
    }
    Key slot = Key.of(id.getClient(), id.getSlot());
    StoredResult last = transaction.get(RESULTS, slot);
    if (last != null && last.getSequence() > id.getSequence()) {
      throw new QuarryException(
          ErrorCode.OUTCOME_UNKNOWN, "the client has gone on to a later request");
    }
    if (last != null && last.getSequence() == id.getSequence()) {
      return parse(parser, last.getReply());
    }
    R reply = work.apply(transaction);
    // A request that changed nothing is harmless to repeat, and should cost no log entry.
    if (!transaction.steps.isEmpty()) {
      transaction.put(
          RESULTS,
          slot,
          StoredResult.newBuilder()
              .setSequence(id.getSequence())
              .setTimeMillis(transaction.now())
              .setReply(reply.toByteString())
              .build());
    }
    return reply;
  }

  /** Deletes the results from before the cut-off among the next few. Returns how many. */
  int sweep(Transaction transaction, long cutOffMillis) {
    List<Row<StoredResult>> rows = transaction.scan(RESULTS, Key.EMPTY, sweepFrom, ROWS_PER_SWEEP);
    sweepFrom =
        rows.size() < ROWS_PER_SWEEP ? Key.EMPTY : rows.get(ROWS_PER_SWEEP - 1).key().successor();
    List<Row<StoredResult>> expired =
        rows.stream().filter(row -> row.value().getTimeMillis() < cutOffMillis).toList();
    expired.forEach(row -> transaction.delete(RESULTS, row.key()));
    return expired.size();
  }

  private static <R> R parse(Parser<R> parser, ByteString reply) {
    try {
      return parser.parseFrom(reply);
    } catch (InvalidProtocolBufferException e) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT, "the request's id was used for another request", e);
    }
  }
}
