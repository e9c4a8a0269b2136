package dev.quarry.lock.server;

import static dev.quarry.lock.server.LoneMaster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Stores;
import dev.quarry.consensus.Transaction;
import dev.quarry.lock.proto.AcquireRequest;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.server.proto.StoredHeader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The leader's decisions, on a clock that the test moves. */
class LockStateTest {
  private static final Identity ADMIN = Identity.admin();
  private static final String PATH = "/lock";

  private final AtomicLong clock = new AtomicLong();
  private Store store;
  private LockState state;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    store = Stores.openAlone(folder);
    newTerm();
  }

  @AfterEach
  void stop() throws IOException {
    store.close();
  }

  @Test
  void aWaiterWhoseLeaseHasRunOutIsPassedOverEvenBeforeItsSessionIsEnded() {
    Handle holder = claim(20_000);
    Handle lapsed = claim(1000);
    Handle patient = claim(20_000);
    List.of(holder, lapsed, patient).forEach(claim -> acquire(claim, false, 0));

    clock.addAndGet(1000);
    run(transaction -> state.locks.release(transaction, ADMIN, holder));
    assertThat(holders()).containsExactly(patient.getSession());
  }

  @Test
  void aDeadHoldersLockIsDelayedUnderANewLeaderToo() {
    Handle dead = claim(1000);
    Handle next = claim(20_000);
    acquire(dead, false, 60_000);
    pass(1000);
    assertFails(ErrorCode.LEASE_EXPIRED, () -> acquire(dead, false, 0));
    assertThat(acquire(next, false, 0)).isZero();
    newTerm();
    assertThat(acquire(next, false, 0)).isZero();
    assertThat(holders()).isEmpty();
  }

  @Test
  void aNewLeaderGivesTheWaitersTimeToComeBack() {
    Handle holder = claim(20_000);
    Handle early = claim(20_000);
    Handle late = claim(20_000);
    acquire(holder, false, 0);
    run(
        transaction -> {
          // One transaction, so that no time passes.
          state = new LockState(store, transaction, Settings.DEFAULTS, clock::get);
          state.locks.release(transaction, ADMIN, holder);
          state.locks.acquire(transaction, ADMIN, request(late).setTicket(2).build(), () -> true);
          return state.locks.acquire(
              transaction, ADMIN, request(early).setTicket(1).build(), () -> true);
        });
    await()
        .untilAsserted(
            () -> {
              pass(100);
              assertThat(holders()).containsExactly(early.getSession());
            });
  }

  @Test
  void aMasterThatStoodStillBlamesNoClient() {
    Handle holder = claim(1000);
    acquire(holder, false, 0);
    clock.addAndGet(60_000);
    pass(1000); // The first tick finds the stall.
    ;
    assertThat(holders()).containsExactly(holder.getSession());
    pass(100);
    assertThat(holders()).isEmpty();
  }

  @Test
  void aNewLeaderFinishesEndingASession() {
    Handle holder = claim(20_000);
    acquire(holder, false, 0);
    run(
        transaction -> {
          state.sessions.markEnded(transaction, state.sessions.get(holder.getSession()));
          return true;
        });
    newTerm();
    pass(100);
    assertThat(holders()).isEmpty();
    assertThat(state.sessions.all()).isEmpty();
  }

  @Test
  void randomClaimsAreGrantedAsByAPlainQueueWithOneCommitForEachStep() {
    record Wish(Handle claim, boolean shared) {}
    Random random = new Random(35);
    List<Wish> line = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      Wish wish = new Wish(claim(20_000), random.nextBoolean());
      long entries = store.entriesCommitted();
      if (random.nextInt(8) < line.size()) {
        Handle leaving = line.remove(random.nextInt(line.size())).claim();
        run(transaction -> state.locks.release(transaction, ADMIN, leaving));
      } else {
        line.add(wish);
        acquire(wish.claim(), wish.shared(), 0);
      }
      long front = Math.max(1, line.stream().takeWhile(Wish::shared).count());
      assertThat(holders())
          .isEqualTo(line.stream().limit(front).map(first -> first.claim().getSession()).toList());
      assertThat(store.entriesCommitted() - entries).isLessThanOrEqualTo(1);
    }
  }

  @Test
  void aNewerFormatIsRefused() {
    run(
        transaction -> {
          transaction.put(
              Tables.HEADER,
              Key.EMPTY,
              StoredHeader.newBuilder().setFormat(Revisions.FORMAT + 1).build());
          return true;
        });
    assertFails(ErrorCode.UNSUPPORTED, this::newTerm);
  }

  private void newTerm() {
    state = run(transaction -> new LockState(store, transaction, Settings.DEFAULTS, clock::get));
  }

  private void pass(long millis) {
    for (long passed = 0; passed < millis; passed += 100) {
      clock.addAndGet(100);
      store.locked(state::tick).join();
    }
  }

  /** A claim's handle in a new session. */
  private Handle claim(long leaseMillis) {
    OpenRequest request = OpenRequest.newBuilder().setLeaseMillis(leaseMillis).build();
    return Handle.newBuilder()
        .setSession(
            run(transaction -> state.sessions.open(transaction, ADMIN, request)).getSession())
        .build();
  }

  /** Returns the sequencer, or 0 if the claim has to wait. */
  private long acquire(Handle claim, boolean shared, long delayMillis) {
    AcquireRequest request = request(claim).setShared(shared).setDelayMillis(delayMillis).build();
    return run(transaction -> state.locks.acquire(transaction, ADMIN, request, () -> true))
        .join()
        .getSequencer();
  }

  private static AcquireRequest.Builder request(Handle claim) {
    return AcquireRequest.newBuilder().setClaim(claim).setPath(PATH).setWaitMillis(1);
  }

  private List<Long> holders() {
    return run(view -> Tables.all(view, Tables.HOLDS)).stream()
        .map(row -> row.key().longAt(0))
        .toList();
  }

  private <R> R run(Function<Transaction, R> work) {
    return Futures.await(store.run(work));
  }
}
