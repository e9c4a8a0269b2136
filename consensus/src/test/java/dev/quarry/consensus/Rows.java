package dev.quarry.consensus;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.RequestId;
import java.util.concurrent.CompletableFuture;

/** Two small tables for tests, whose rows are text. */
final class Rows {
  static final Table<NodeInfo> FIRST = new Table<>(Family.GFS, 'a', NodeInfo.parser());
  static final Table<NodeInfo> SECOND = new Table<>(Family.JOBS, 'a', NodeInfo.parser());

  private Rows() {}

  static NodeInfo text(String text) {
    return NodeInfo.newBuilder().setName(text).build();
  }

  static CompletableFuture<Boolean> put(Store store, long key, String value) {
    return store.run(
        transaction -> {
          transaction.put(FIRST, Key.of(key), text(value));
          return true;
        });
  }

  static String get(View view, long key) {
    NodeInfo row = view.get(FIRST, Key.of(key));
    return row == null ? "absent" : row.getName();
  }

  /** Adds one to a counter, once for each request id, and replies with the new count. */
  static CompletableFuture<NodeInfo> increment(Store store, long client, long sequence) {
    return store.runOnce(
        RequestId.newBuilder().setClient(client).setSequence(sequence).build(),
        NodeInfo.parser(),
        transaction -> {
          NodeInfo count = text(Integer.toString(count(transaction) + 1));
          transaction.put(SECOND, Key.EMPTY, count);
          return count;
        });
  }

  static int count(View view) {
    NodeInfo count = view.get(SECOND, Key.EMPTY);
    return count == null ? 0 : Integer.parseInt(count.getName());
  }
}
