package dev.quarry.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.Threads;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.User;
import dev.quarry.consensus.proto.UserList;
import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Three masters in processes of their own. Adding and removing users is what writes the store. */
class FailoverTest {
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start("--masters=3", "--workers=1", "--set=master.checkpoint-size=64KB");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void eachRequestTakesEffectOnceWhileLeadersAreKilledAndOneIsWiped() throws IOException {
    Masters masters = cluster.connect();
    AtomicInteger rounds = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    Set<String> kept = ConcurrentHashMap.newKeySet();
    Callable<Boolean> client =
        () -> {
          while (!done.get()) {
            int round = rounds.incrementAndGet();
            User user = user("user-" + round);
            masters.call(ClusterProtocol.ADD_USER, user);
            if (round % 10 == 0) {
              kept.add(user.getName());
            } else {
              // Fails with "no such user" if it is carried out twice.
              masters.call(ClusterProtocol.REMOVE_USER, user);
            }
            Futures.await(Futures.after(Duration.ofMillis(10)));
          }
          return true;
        };
    Executor threads = Threads.pool("client", 4);
    CompletableFuture<?> clients =
        Futures.all(Stream.generate(() -> Futures.supply(threads, client)).limit(4).toList());
    Runnable awaitProgress =
        () -> {
          int goal = rounds.get() + 100;
          await()
              .atMost(Duration.ofMinutes(1))
              .until(() -> rounds.get() > goal || clients.isDone());
        };

    awaitProgress.run();
    String first = cluster.leader();
    cluster.kill(first);
    awaitProgress.run();
    cluster.wipe(first);
    cluster.startNodes();
    // The wiped master is now needed for a majority.
    cluster.kill(cluster.leader());
    awaitProgress.run();
    done.set(true);
    clients.join();
    cluster.startNodes();

    assertThat(names(masters.call(ClusterProtocol.USERS, Nothing.getDefaultInstance())))
        .filteredOn(name -> name.startsWith("user-"))
        .containsExactlyInAnyOrderElementsOf(kept);
    assertThat(logsOfMasters()).contains("The leader " + first + " is gone");
  }

  @Test
  void aPausedLeaderIsReplacedAndAnswersNothingStaleWhenItWakes() {
    String paused = cluster.leader();
    Masters all = cluster.connect();
    all.call(ClusterProtocol.USERS, Nothing.getDefaultInstance());
    Endpoint sleeper = all.transport().endpoint(all.presumedLeader());
    List<String> awake = new ArrayList<>(all.addresses());
    awake.remove(all.presumedLeader());

    cluster.pause(paused);
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(
            () -> {
              CompletableFuture<?>[] tries =
                  awake.stream()
                      .map(
                          address ->
                              all.transport()
                                  .endpoint(address)
                                  .call(ClusterProtocol.ADD_USER, user("meanwhile")))
                      .toArray(CompletableFuture[]::new);
              return Stream.of(tries)
                  .anyMatch(reply -> reply.handle((token, thrown) -> thrown == null).join());
            });
    CompletableFuture<UserList> read =
        sleeper.call(ClusterProtocol.USERS, Nothing.getDefaultInstance());
    cluster.resume(paused);

    assertThatThrownBy(read::join).hasCauseInstanceOf(NotLeaderException.class);
    assertThat(names(all.call(ClusterProtocol.USERS, Nothing.getDefaultInstance())))
        .contains("meanwhile");
  }

  private static User user(String name) {
    return User.newBuilder().setName(name).setSerial(name.hashCode()).build();
  }

  private static List<String> names(UserList users) {
    return users.getUsersList().stream().map(User::getName).toList();
  }

  private static String logsOfMasters() {
    return cluster.shell("cat cluster/nodes/master-*/logs/node.log").succeeds().out();
  }
}
