package dev.quarry.lock.server;

import static dev.quarry.lock.server.LoneMaster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Identity;
import dev.quarry.lock.Change;
import dev.quarry.lock.Condition;
import dev.quarry.lock.Contents;
import dev.quarry.lock.Election;
import dev.quarry.lock.Lock;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.LockOptions;
import dev.quarry.lock.Session;
import dev.quarry.lock.SessionOptions;
import dev.quarry.lock.SessionState;
import dev.quarry.lock.Watch;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.Notice;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.proto.WatchRequest;
import dev.quarry.lock.wire.LockProtocol;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Locks, caches and watches through the client, across terms. */
class SessionsTest {
  private static final byte[] EMPTY = {};

  private static LoneMaster master;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final LockClient client = master.client(Identity.admin());

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    master = new LoneMaster(folder);
  }

  @AfterEach
  void closeClient() {
    threads.shutdownNow();
    client.close();
  }

  @AfterAll
  static void stop() throws Exception {
    master.close();
  }

  @Test
  void waitersKeepTheirOrderUnderANewLeader() throws IOException {
    Lock first = client.openSession().lock("/fair");
    List<CompletableFuture<Long>> grants = new ArrayList<>();
    for (boolean shared : new boolean[] {false, true, false, false, true, true}) {
      grants.add(
          Futures.supply(
              threads,
              () -> {
                try (Lock lock =
                    client
                        .openSession()
                        .lock("/fair", shared ? LockOptions.SHARED : LockOptions.EXCLUSIVE)) {
                  return lock.sequencer().number();
                }
              }));
      awaitWaiters("/fair", grants.size());
    }
    master.stop();
    master.start();
    awaitWaiters("/fair", grants.size());

    assertThat(client.isHeld(first.sequencer())).isTrue();
    first.close();
    assertThat(Futures.await(Futures.all(grants))).isSorted();
    assertFails(
        ErrorCode.LEASE_EXPIRED,
        () -> client.write("/fenced", EMPTY, Condition.holding(first.sequencer())));
  }

  @Test
  void aSessionInJeopardyKeepsItsLockAndItsFileButNotItsCache() throws IOException {
    client.write("/jeopardy/cached", EMPTY);
    Session session = client.openSession(new SessionOptions(Duration.ofSeconds(2), true));
    List<SessionState> states = new CopyOnWriteArrayList<>();
    session.onStateChange(states::add);
    Lock lock = session.lock("/jeopardy/lock");
    session.createEphemeral("/jeopardy/alive", EMPTY);
    Contents cached = session.read("/jeopardy/cached").orElseThrow();
    assertThat(session.read("/jeopardy/cached")).containsSame(cached);

    master.stop();
    await().until(() -> states.contains(SessionState.JEOPARDY));
    assertThat(lock.isHeld()).isFalse();
    master.start();

    long written = client.write("/jeopardy/cached", EMPTY);
    assertThat(session.read("/jeopardy/cached").orElseThrow().generation()).isEqualTo(written);
    await().until(lock::isHeld);
    assertThat(client.isHeld(lock.sequencer())).isTrue();
    assertThat(client.read("/jeopardy/alive")).isPresent();
    session.close();
    assertThat(client.read("/jeopardy/alive")).isEmpty();
    await()
        .untilAsserted(
            () ->
                assertThat(states)
                    .endsWith(SessionState.JEOPARDY, SessionState.SAFE, SessionState.ENDED));
  }

  @Test
  void aNewLeaderSendsTheChangesThatWereNotAcknowledged() throws IOException {
    Masters absent = master.masters(Identity.admin());
    long session = absent.call(LockProtocol.OPEN, OpenRequest.getDefaultInstance()).getSession();
    absent.call(
        LockProtocol.WATCH,
        WatchRequest.newBuilder()
            .setWatch(Handle.newBuilder().setSession(session))
            .setPath("/missed")
            .build());
    List<Long> written = Stream.generate(() -> client.write("/missed", EMPTY)).limit(3).toList();
    master.stop();
    master.start();

    KeepAliveRequest seenOne =
        KeepAliveRequest.newBuilder().setSession(session).setRevision(written.get(0)).build();
    assertThat(absent.call(LockProtocol.KEEP_ALIVE, seenOne).getNoticesList())
        .map(Notice::getRevision)
        .isEqualTo(written.subList(1, 3));
    absent.call(LockProtocol.CLOSE, Handle.newBuilder().setSession(session).build());
  }

  @Test
  void aWaiterThatGivesUpOrIsInterruptedLeavesTheLine() {
    Session session = client.openSession();
    Lock held = session.lock("/impatient");
    assertThat(session.tryLock("/impatient", LockOptions.SHARED, Duration.ZERO)).isEmpty();
    assertThat(session.tryLock("/impatient", LockOptions.EXCLUSIVE, Duration.ofMillis(50)))
        .isEmpty();
    Future<Lock> interrupted = threads.submit(() -> session.lock("/impatient"));
    awaitWaiters("/impatient", 1);
    interrupted.cancel(true);
    awaitWaiters("/impatient", 0);
    held.close();
    await().until(() -> client.stat("/impatient").holders().isEmpty());
  }

  @Test
  void theNextCandidateLeadsWhenTheLeaderGoes() {
    Election election = new Election(client, "/election");
    assertThat(election.leader()).isEmpty();
    Session first = client.openSession();
    election.campaign(first, "one");
    Watch watch = client.openSession().watch("/election");
    CompletableFuture<Lock> second =
        Futures.supply(threads, () -> election.campaign(client.openSession(), "two"));
    awaitWaiters("/election", 1);
    assertThat(election.leader()).contains("one");

    first.close();
    assertThat(watch.next().kind()).isEqualTo(Change.Kind.UNLOCKED);
    assertThat(watch.next())
        .isEqualTo(new Change(second.join().sequencer().number(), Change.Kind.LOCKED, "/election"));
    assertThat(election.leader()).contains("two");
  }

  private void awaitWaiters(String path, int count) {
    await().pollInterval(Duration.ofMillis(20)).until(() -> client.stat(path).waiters() == count);
  }
}
