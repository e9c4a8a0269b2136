package dev.quarry.it.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.Result;
import dev.quarry.it.harness.TestCluster;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.LockOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LockCommandsTest {
  private final TestCluster cluster = TestCluster.shared();
  private final LockClient client = new LockClient(cluster.connect());

  @AfterEach
  void closeSessions() {
    client.close();
  }

  @Test
  void filesAreWrittenListedAndRemoved() {
    byte[] binary = {0, -1, '\r', '\n'};
    cluster.spawn("lock", "write", "/files/a b/é").feed(binary).await().succeeds();
    assertThat(cluster.ok("lock", "cat", "/files/a b/é").bytes()).isEqualTo(binary);
    cluster.run("lock", "write", "/files/a b/é", "x").fails(1, "already exists", "--force");
    long generation =
        cluster
            .ok("lock", "cat", "/files/a b/é", "--json")
            .json()
            .getAsJsonObject()
            .get("generation")
            .getAsLong();
    cluster.ok("lock", "write", "/files/a b/é", "x", "--if-generation", generation);
    cluster
        .run("lock", "rm", "/files/a b/é", "--if-generation", generation)
        .fails(1, "is at generation");
    assertThat(cluster.ok("lock", "ls", "-R", "/files").lines())
        .containsExactly("/files/a b", "/files/a b/é");
    cluster.ok("lock", "rm", "-r", "/files");
    cluster.run("lock", "cat", "/files/a b/é").fails(1, "no such file");
  }

  @Test
  void runPassesOnInputOutputAndStatusAndGivesASequencerThatEndsWithIt() {
    Result result =
        cluster.shell(
            "echo in | quarry lock run /run -- sh -c 'cat; echo $QUARRY_SEQUENCER; quarry lock check && exit 7'");
    assertThat(result.status()).as("%s", result).isEqualTo(7);
    assertThat(result.lines()).hasSize(2).startsWith("in");
    cluster.run("lock", "check", "/run", result.lines().get(1)).fails(1, "is not held");
    cluster.run("lock", "run", "/run", "--", "/no/such/program").fails(1, "/no/such/program");
    assertThat(client.stat("/run").holders()).isEmpty();
  }

  @Test
  void aSharedLockAdmitsReadersAndTimesOutWriters() {
    client.openSession().lock("/shared", LockOptions.SHARED.withLabel("reader"));
    cluster.ok("lock", "run", "/shared", "--shared", "--timeout", "0s", "--", "true");
    cluster
        .run("lock", "run", "/shared", "--timeout", "100ms", "--", "true")
        .fails(75, "still locked");
    assertThat(cluster.ok("lock", "ls", "-l", "/shared").out())
        .containsPattern("shared #\\d+ reader +/shared");
  }

  @Test
  void anInterruptStopsTheCommandAndFreesTheLock() {
    Command run = cluster.spawn("lock", "run", "/interrupted", "--", "sh", "-c", "sleep 600; true");
    await().atMost(Duration.ofMinutes(1)).until(() -> run.process().descendants().count() == 3);
    List<ProcessHandle> started = run.process().descendants().toList();
    run.interrupt().await();
    assertThat(client.openSession().tryLock("/interrupted", LockOptions.EXCLUSIVE, Duration.ZERO))
        .isPresent();
    await().until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  @Test
  void watchPrintsChanges() {
    Command watch = cluster.spawn("lock", "watch", "/watch", "--count", 1);
    client.write("/watch/file", new byte[0]);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> client.write("/watch/file", new byte[0]) > 0 && !watch.process().isAlive());
    assertThat(watch.await().succeeds().out()).matches("\\d+ (created|written) /watch.*\n");
  }
}
