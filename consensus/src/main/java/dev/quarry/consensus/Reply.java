package dev.quarry.consensus;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A transaction's result or refusal, held back until all that it reveals is committed. */
record Reply<R>(CompletableFuture<R> future, @Nullable R result, @Nullable Throwable refusal) {

  void send() {
    if (refusal == null) {
      future.complete(result);
    } else {
      future.completeExceptionally(refusal);
    }
  }
}
