package dev.quarry.consensus;

import static dev.quarry.consensus.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.disk.Checkpoints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicationTest {
  private static final String KILOBYTE = "x".repeat(1024);

  @TempDir Path root;

  @Test
  void aRetryAfterFailOverTakesEffectOnceAndAMinorityServesNothing() throws IOException {
    try (Group group = new Group(root, "a", "b", "c")) {
      assertThat(group.onLeader(store -> Rows.increment(store, 1, 1)).getName()).isEqualTo("1");
      String first = group.leader();
      long firstTerm = group.store(first).term();
      Store follower = group.store(group.followers().get(0));
      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(follower.run(Rows::count)::join)
                      .hasMessageContaining("leader is " + first));

      // This one is in flight as its leader goes, so it may or may not be committed.
      Rows.increment(group.store(first), 2, 1);
      group.stop(first);

      assertThat(group.onLeader(store -> Rows.increment(store, 1, 1)).getName()).isEqualTo("1");
      assertThat(group.onLeader(store -> Rows.increment(store, 2, 1)).getName()).isEqualTo("2");
      Store second = group.store(group.leader());
      assertThat(second.term()).isGreaterThan(firstTerm);

      group.stop(group.followers().get(0));
      CompletableFuture<Boolean> write = Rows.put(second, 1, "unacknowledged");
      CompletableFuture<String> read = second.run(transaction -> Rows.get(transaction, 1));
      assertThatThrownBy(write::join).hasCauseInstanceOf(NotLeaderException.class);
      assertThatThrownBy(read::join).hasCauseInstanceOf(NotLeaderException.class);
    }
  }

  @Test
  void laggingAndWipedMastersCatchUpFromACheckpointAndCanLead() throws IOException {
    try (Group group = new Group(root, "a", "b", "c")) {
      String leader = group.leader();
      String lagging = group.followers().get(0);
      String wiped = group.followers().get(1);
      group.stop(lagging);
      int rows = writeUntilTheLogIsTrimmed(group, leader);

      awaitRows(group.start(lagging), rows);
      group.stop(wiped);
      Checkpoints.delete(group.folder(wiped));
      awaitRows(group.start(wiped), rows);

      // Both received checkpoints must be good for a restart, and for carrying on alone.
      group.close();
      group.start(lagging);
      group.start(wiped);
      group.onLeader(store -> Rows.put(store, rows, KILOBYTE));
      awaitRows(group.store(lagging), rows + 1);
      awaitRows(group.store(wiped), rows + 1);
    }
  }

  @Test
  void oneMasterGrowsToFiveWhichSurviveTheLossOfTwo() throws Exception {
    try (Group group = new Group(root, "a")) {
      group.onLeader(store -> Rows.put(store, 0, KILOBYTE));
      group.stop("a");
      group.declare("b", "c", "d", "e");
      for (String name : List.of("a", "b", "c", "d", "e")) {
        group.start(name);
      }
      assertThat(group.store(group.leader()).voters()).hasSize(5);
      assertHearsOnlyNodes(group, "e");

      group.stop("a");
      group.stop("b");
      group.onLeader(store -> Rows.put(store, 1, KILOBYTE));
      awaitRows(group.store("e"), 2);
    }
  }

  private static int writeUntilTheLogIsTrimmed(Group group, String leader) throws IOException {
    int rows = 0;
    while (rows < 200 || hasEarlyEntries(group.folder(leader))) {
      int key = rows++;
      group.onLeader(store -> Rows.put(store, key, KILOBYTE));
      assertThat(rows).as("the log is trimmed while a follower is down").isLessThan(20_000);
    }
    return rows;
  }

  private static boolean hasEarlyEntries(Path store) throws IOException {
    String[] segments = LogFiles.folder(store).toFile().list();
    return Stream.of(segments).anyMatch(name -> name.matches("log_(inprogress_)?\\d(-.*)?"));
  }

  private static void awaitRows(Store store, int count) {
    eventually()
        .untilAsserted(
            () -> {
              try (Snapshot snapshot = store.snapshot()) {
                assertThat(snapshot.scan(Rows.FIRST, Key.EMPTY, Integer.MAX_VALUE))
                    .hasSize(count)
                    .allMatch(row -> row.value().getName().equals(KILOBYTE));
              }
            });
  }

  private static void assertHearsOnlyNodes(Group group, String master) {
    Method<Nothing, Nothing> append =
        Method.of("raft.Append", Method.Access.NODE, Nothing.parser(), Nothing.parser());
    Map.of(
            ClusterKey.generate().issue(Identity.node()),
            "does not belong to the cluster",
            group.key.issue(Identity.admin()),
            "may not call")
        .forEach(
            (token, refusal) -> {
              try (Transport transport = new Transport(token)) {
                Endpoint raft = transport.endpoint(group.raftAddress(master));
                assertThatThrownBy(
                        () -> Futures.await(raft.call(append, Nothing.getDefaultInstance())))
                    .hasMessageContaining(refusal);
              }
            });
  }
}
