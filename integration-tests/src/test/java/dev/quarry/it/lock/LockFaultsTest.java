package dev.quarry.it.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import dev.quarry.lock.Change;
import dev.quarry.lock.Lock;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.Session;
import dev.quarry.lock.SessionOptions;
import dev.quarry.lock.SessionState;
import dev.quarry.lock.Watch;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.OpenReply;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.proto.PathRequest;
import dev.quarry.lock.proto.ReadRequest;
import dev.quarry.lock.proto.WriteRequest;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The lock service on three masters, while clients misbehave and leaders die. */
class LockFaultsTest {
  private static final int MANY_SESSIONS = 10_000;
  private static final byte[] EMPTY = {};
  private static final ConditionFactory SOON = await().atMost(Duration.ofMinutes(1));

  private static TestCluster cluster;

  private final Masters masters = cluster.connect();
  private final LockClient client = new LockClient(masters);

  @BeforeAll
  static void start() {
    cluster =
        TestCluster.start(
            "--masters",
            "3",
            "--workers",
            "1",
            "--set",
            "lock.delay=200ms",
            "--set",
            "lock.max-watches=5",
            "--set",
            "lock.max-sessions=" + MANY_SESSIONS);
  }

  @AfterEach
  void repair() {
    client.close();
    if (cluster.nodes().stream().anyMatch(node -> cluster.process(node).isEmpty())) {
      cluster.startNodes();
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void noUpdateIsLostAndHistoriesAreLinearizableWhileHoldersAndTheLeaderFail() throws IOException {
    try (RegisterWorkload workload = new RegisterWorkload("/beside-counter", fourClients())) {
      raiseCounterUnderFaults();
      workload.awaitMoreRounds(5);
      assertThat(workload.finish()).isNotEmpty();
    }
  }

  private static List<LockClient> fourClients() {
    return Stream.generate(() -> new LockClient(cluster.connect())).limit(4).toList();
  }

  private void raiseCounterUnderFaults() throws IOException {
    client.write(Counter.VALUE, "0".getBytes(UTF_8));
    Counter counter = new Counter(cluster);

    Command killed = counter.raiseHalfway("killed", "2s");
    List<ProcessHandle> orphans = killed.process().descendants().toList();
    killed.process().toHandle().destroyForcibly();
    SOON.until(() -> orphans.stream().allMatch(orphan -> orphan.info().command().isEmpty()));

    // Its script runs on with a value that has gone stale, and only the sequencer stops it.
    Command paused = counter.raiseHalfway("paused", "2s");
    signal("STOP", paused);
    Command survivor = counter.raiseHalfway("survivor", "10s");
    List<Command> others =
        IntStream.range(0, 5)
            .mapToObj(i -> counter.raise("other" + i, "10s").feed(new byte[] {'\n'}))
            .toList();
    SOON.until(() -> client.stat(Counter.LOCK).waiters() == others.size());

    cluster.kill(cluster.leader());
    survivor.await().succeeds();
    others.forEach(other -> other.await().succeeds());

    paused.feed(new byte[] {'\n'});
    SOON.until(
        () ->
            paused.process().children().filter(child -> child.info().command().isPresent()).count()
                == 1); // Only the guard.
    signal("CONT", paused);
    paused.await().fails(1, "is not held under sequencer", "was lost");

    assertThat(counter.logged(1)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(counter.logged(0)).isSorted().doesNotHaveDuplicates();
    assertThat(client.read(Counter.VALUE).orElseThrow().text()).isEqualTo("6");
  }

  @Test
  void aWaiterThatWasPausedPastItsLeaseNeverRunsItsCommand() {
    Path ran = cluster.scratch().resolve("ran");
    Lock held = client.openSession().lock("/paused-waiter");
    Command waiter =
        cluster.spawn("lock", "run", "/paused-waiter", "--lease", "2s", "--", "touch", ran);
    SOON.until(() -> client.stat("/paused-waiter").waiters() == 1);
    signal("STOP", waiter);
    held.close();
    client.openSession().lock("/paused-waiter");
    signal("CONT", waiter);

    waiter.await().fails(1, "session has expired");
    assertThat(ran).doesNotExist();
  }

  @Test
  void historiesAreLinearizableAndWatchesWholeWhileLeadersAreKilledAndPaused() {
    Watch watch = client.openSession().watch("/register");
    try (RegisterWorkload workload = new RegisterWorkload("/register", fourClients())) {
      workload.awaitMoreRounds(5);
      String paused = cluster.leader();
      List<String> awake = masters.addresses().stream().filter(address -> !leads(address)).toList();
      cluster.pause(paused);
      // Once it has a successor, the old leader wakes up to the calls that it was sent.
      SOON.until(() -> awake.stream().anyMatch(this::leads));
      cluster.resume(paused);
      workload.awaitMoreRounds(5);
      cluster.kill(cluster.leader());
      workload.awaitMoreRounds(10);
      assertThat(workload.successfulSwaps()).isPositive();

      List<Long> written = workload.finish();
      assertThat(
              written.stream()
                  .map(generation -> watch.next(Duration.ofMinutes(1)).orElseThrow().revision()))
          .isEqualTo(written);
    }
  }

  @Test
  void tenThousandSessionsLiveThroughAFailOverAndOneMoreIsRefused() {
    Profile owner = addUser("many");
    List<LockClient> connections =
        Stream.generate(() -> LockClient.connect(owner)).limit(2).toList();
    ExecutorService threads = Executors.newFixedThreadPool(200);
    try {
      List<Session> sessions =
          Futures.await(
              Futures.all(
                  IntStream.range(0, MANY_SESSIONS)
                      .mapToObj(
                          i -> Futures.supply(threads, () -> connections.get(i % 2).openSession()))
                      .toList()));
      assertRefused(connections.get(0)::openSession, "at most 10000 sessions");
      Lock lock = sessions.get(MANY_SESSIONS - 1).lock("/many");
      String leader = cluster.leader();
      // It has the same lease and nobody renews it, so its end shows that the others were renewed.
      masters.call(
          LockProtocol.WRITE,
          WriteRequest.newBuilder()
              .setPath("/canary")
              .setSession(open(OpenRequest.newBuilder()).getSession())
              .build());

      cluster.kill(leader);
      assertThat(client.read("/canary")).isPresent();
      SOON.until(() -> client.read("/canary").isEmpty());

      SOON.until(() -> sessions.stream().allMatch(session -> session.state() == SessionState.SAFE));
      assertRefused(connections.get(1)::openSession, "at most 10000 sessions");
      assertThat(client.isHeld(lock.sequencer())).isTrue();
    } finally {
      threads.shutdownNow();
      connections.forEach(LockClient::close);
    }
  }

  @Test
  void anOversizedFileIsRefusedAndTheOldContentStays() {
    client.write("/big", new byte[LockLimits.FILE_BYTES]);
    WriteRequest unchecked =
        WriteRequest.newBuilder()
            .setPath("/big")
            .setContent(ByteString.copyFrom(new byte[LockLimits.FILE_BYTES + 1]))
            .build();
    assertRefused(() -> masters.call(LockProtocol.WRITE, unchecked), "256KB");
    cluster.shell("quarry lock write /big --force </dev/zero").fails(1, "256KB");
    assertThat(client.stat("/big").size()).isEqualTo(LockLimits.FILE_BYTES);
  }

  @Test
  void oneWatchTooManyIsRefusedAndTheOthersGoOn() {
    Session greedy = client.openSession();
    List<Watch> watches = Stream.generate(() -> greedy.watch("/watched")).limit(5).toList();
    assertRefused(() -> greedy.watch("/watched"), "at most 5 watches");
    Watch other = client.openSession().watch("/watched");

    Change created = new Change(client.write("/watched", EMPTY), Change.Kind.CREATED, "/watched");
    assertThat(watches).allSatisfy(watch -> assertThat(watch.next()).isEqualTo(created));
    assertThat(other.next()).isEqualTo(created);
  }

  @Test
  void aClientThatNeverAcknowledgesAnInvalidationLosesItsSession() {
    client.write("/cached", EMPTY);
    OpenReply deaf = open(OpenRequest.newBuilder().setCaches(true).setLeaseMillis(2000));
    assertThat(
            masters
                .call(
                    LockProtocol.READ,
                    ReadRequest.newBuilder()
                        .setPath("/cached")
                        .setCachingSession(deaf.getSession())
                        .build())
                .getCacheable())
        .isTrue();
    KeepAliveRequest keepAlive =
        KeepAliveRequest.newBuilder()
            .setSession(deaf.getSession())
            .setTerm(deaf.getTerm())
            .setWaitMillis(500)
            .build();
    Session bystander = client.openSession(SessionOptions.DEFAULTS.withCache());

    CompletableFuture<Long> write =
        CompletableFuture.supplyAsync(() -> client.write("/cached", "new".getBytes(UTF_8)));
    assertThatThrownBy(
            () ->
                SOON.until(
                    () -> {
                      boolean written = write.isDone();
                      masters.call(LockProtocol.KEEP_ALIVE, keepAlive);
                      client.write("/not-cached", EMPTY);
                      bystander.read("/cached");
                      return written; // A write that ends while the deaf session lives ends this
                      // loop with no error.
                    }))
        .hasMessageContaining("session has expired");

    assertThat(write.join()).isEqualTo(bystander.read("/cached").orElseThrow().generation());
  }

  @Test
  void aCommandIsFrozenWhileNoMasterAnswersAndStoppedWhenItsLockIsLost() throws IOException {
    Command run = cluster.spawn("lock", "run", "/frozen", "--lease", "2s", "--", "sleep", "600");
    ProcessHandle sleep =
        SOON.until(
                () ->
                    run.process()
                        .children()
                        .filter(child -> child.info().command().orElse("").endsWith("sleep"))
                        .findAny(),
                Optional::isPresent)
            .orElseThrow();
    Path status = Path.of("/proc/" + sleep.pid() + "/status");

    cluster.nodes().forEach(cluster::pause);
    try {
      SOON.until(() -> Files.readString(status).contains("stopped"));
    } finally {
      cluster.nodes().forEach(cluster::resume);
    }
    SOON.until(() -> Files.readString(status).contains("sleeping"));

    signal("STOP", run);
    client.openSession().lock("/frozen");
    signal("CONT", run);
    run.await().fails(1, "was lost, so the command was stopped");
    assertThat(sleep.isAlive()).isFalse();
  }

  private OpenReply open(OpenRequest.Builder request) {
    return masters.call(LockProtocol.OPEN, request.build());
  }

  private boolean leads(String address) {
    return masters
        .transport()
        .endpoint(address)
        .call(LockProtocol.STAT, PathRequest.newBuilder().setPath("/").build())
        .handle((status, failure) -> failure == null)
        .join();
  }

  private static Profile addUser(String name) {
    Path profile = cluster.scratch().resolve(name + ".profile");
    cluster.ok("user", "add", name, "--profile", profile);
    return Profile.load(profile);
  }

  private static void signal(String name, Command command) {
    cluster.shell("kill -" + name + " " + command.process().pid()).succeeds();
  }

  private static void assertRefused(Runnable call, String phrase) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(phrase)
        .isInstanceOfSatisfying(
            QuarryException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }
}
