package dev.quarry.consensus;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path folder;
  private Store store;

  @BeforeEach
  void open() throws IOException {
    store = Stores.openAlone(folder);
  }

  @AfterEach
  void close() throws IOException {
    store.close();
  }

  @Test
  void transactionsThatWaitShareOneEntryAndReadsCostNone() {
    Rows.put(store, 0, "warm").join();
    long before = store.entriesCommitted();
    store
        .locked(
            () ->
                Futures.all(
                    IntStream.range(0, 500).mapToObj(i -> Rows.put(store, i, "x")).toList()))
        .join();

    assertThat(store.run(transaction -> Rows.get(transaction, 499))).isCompletedWithValue("x");
    assertThat(store.entriesCommitted()).isEqualTo(before + 1);
  }

  @Test
  void aReplyWaitsForExactlyTheUncommittedRowsThatItSaw() {
    Rows.put(store, 2, "doomed").join();
    List<CompletableFuture<?>> waiting =
        store.locked(
            () -> {
              Rows.put(store, 1, "new");
              store.run(
                  transaction -> {
                    transaction.delete(Rows.FIRST, Key.of(2));
                    return true;
                  });
              assertThat(store.run(transaction -> Rows.get(transaction, 3))).isDone();
              List<CompletableFuture<?>> replies =
                  List.of(
                      store.run(transaction -> Rows.get(transaction, 1)),
                      store.run(transaction -> transaction.scan(Rows.FIRST, Key.of(2), 1)),
                      store.run(transaction -> Integer.parseInt(Rows.get(transaction, 1))));
              assertThat(replies).noneMatch(CompletableFuture::isDone);
              return replies;
            });

    assertThat(waiting.get(0).join()).isEqualTo("new");
    assertThat(waiting.get(1).join()).isEqualTo(List.of());
    assertThatThrownBy(waiting.get(2)::join).hasCauseInstanceOf(NumberFormatException.class);
  }

  @Test
  void actionsRunInOrderAfterTheCommitAndNotForARefusal() {
    List<String> seen = new ArrayList<>();
    Function<String, CompletableFuture<Boolean>> writeAndNote =
        value ->
            store.run(
                transaction -> {
                  transaction.afterCommit(() -> seen.add(value));
                  if (!value.equals("read only")) {
                    transaction.put(Rows.FIRST, Key.of(1), Rows.text(value));
                  }
                  checkState(!value.equals("refused"));
                  return true;
                });
    store
        .locked(
            () -> {
              Stream.of("first", "refused", "read only").forEach(writeAndNote::apply);
              assertThat(seen).isEmpty();
              return writeAndNote.apply("last");
            })
        .join();

    assertThat(seen).containsExactly("first", "read only", "last");
  }

  @Test
  void theLargestTransactionsCommitAndALargerOneIsRefused() {
    String largest = "x".repeat(Transaction.MAX_BYTES - 64);
    store
        .locked(
            () -> Futures.all(List.of(Rows.put(store, 1, largest), Rows.put(store, 2, largest))))
        .join();

    assertThatThrownBy(() -> Futures.await(Rows.put(store, 1, largest + "y".repeat(64))))
        .hasMessageContaining("at most 4MB");
    assertThat(store.run(transaction -> Rows.get(transaction, 1)).join()).hasSameSizeAs(largest);
  }

  @Test
  void aRequestTakesEffectOnceAcrossARestartUntilItsResultExpires() throws IOException {
    Rows.increment(store, 7, 1).join();
    Rows.increment(store, 7, 2).join();
    close();
    open();

    assertThat(Rows.increment(store, 7, 2).join().getName()).isEqualTo("2");
    assertThatThrownBy(() -> Futures.await(Rows.increment(store, 7, 1)))
        .hasMessageContaining("later request");
    RequestResults results = new RequestResults();
    assertThat(store.run(tx -> results.sweep(tx, tx.now() - 60_000)).join()).isZero();
    assertThat(store.run(tx -> results.sweep(tx, tx.now() + 1)).join()).isOne();
    assertThat(store.run(Rows::count).join()).isEqualTo(2);
  }

  @Test
  void aSnapshotStaysAsItWasAndFailsCleanlyOnceTheStoreIsClosed() throws IOException {
    Rows.put(store, 1, "old").join();
    try (Snapshot snapshot = store.snapshot()) {
      Rows.put(store, 1, "new").join();
      assertThat(Rows.get(snapshot, 1)).isEqualTo("old");
      store.close();
      assertThatThrownBy(() -> Rows.get(snapshot, 1)).hasMessageContaining("closed");
    }
  }

  @Test
  void aFailedActionEndsTheTermAndServicesRebuildTheirMemory() {
    List<String> events = new CopyOnWriteArrayList<>();
    store.addListener(
        new Leadership() {
          @Override
          public void gained(Transaction transaction) {
            events.add("gained with " + Rows.get(transaction, 1));
          }

          @Override
          public void lost() {
            events.add("lost");
          }
        });
    CompletableFuture<Boolean> reply =
        store.run(
            transaction -> {
              transaction.put(Rows.FIRST, Key.of(1), Rows.text("row"));
              transaction.afterCommit(() -> checkState(false, "a bug in a service"));
              return true;
            });

    assertThatThrownBy(reply::join).hasCauseInstanceOf(NotLeaderException.class);
    await().until(() -> events.size() == 3);
    assertThat(events).containsExactly("gained with absent", "lost", "gained with row");
  }
}
