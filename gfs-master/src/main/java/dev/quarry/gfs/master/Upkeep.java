package dev.quarry.gfs.master;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.QuarryException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that does the leader's chores, a step of each in turn. */
final class Upkeep implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final long IDLE_MILLIS = 250;

  /** A pause between busy rounds lets clients at the store's lock. */
  private static final long BUSY_MILLIS = 1;

  private final Master master;
  private final Sealer sealer;
  private final Semaphore wakeUps = new Semaphore(0);
  private @Nullable Term term;
  private List<Chore> chores = List.of();

  Upkeep(Master master, Sealer sealer) {
    this.master = master;
    this.sealer = sealer;
  }

  void wake() {
    wakeUps.release();
  }

  /** Runs until the thread is interrupted. */
  @Override
  public void run() {
    try {
      while (true) {
        if (wakeUps.tryAcquire(round() ? BUSY_MILLIS : IDLE_MILLIS, MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean round() {
    if (master.store.term() == 0) {
      term = null;
      chores = List.of();
      return false;
    }
    boolean more = false;
    try {
      Term current = master.store.locked(master::term);
      if (!current.equals(term)) {
        term = current;
        chores = new ArrayList<>(new Janitor(master, current, sealer).chores());
        chores.add(new Dispatcher(master, current, this::wake));
        chores.add(new Compactor(master, current, this::wake));
      }
      for (Chore chore : chores) {
        more |= step(current, chore);
      }
    } catch (NotLeaderException e) {
      return false;
    }
    return more;
  }

  private boolean step(Term current, Chore chore) {
    try {
      return Futures.await(
          master.store.run(
              tx -> {
                master.checkStill(current);
                return chore.step(tx);
              }));
    } catch (QuarryException e) {
      if (!e.code().isTransient() && e.code() != ErrorCode.CANCELLED) {
        LOG.error("A chore failed", e);
      }
      return false;
    }
  }
}
