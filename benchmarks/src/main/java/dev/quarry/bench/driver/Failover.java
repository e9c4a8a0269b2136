package dev.quarry.bench.driver;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Kills a leader under load, and times each client from then until it writes again. */
public final class Failover {
  public static final int CLIENTS = 16;
  private static final int WARM_UP_WRITES = 500;

  private Failover() {}

  /** The operation is one client's write, retried until it is acknowledged. */
  public static void measure(ProcessHandle leader, Load.Operation write) throws Exception {
    long warm = CLIENTS * Driver.scaled(WARM_UP_WRITES);
    AtomicLong writes = new AtomicLong();
    AtomicLong killed = new AtomicLong();
    AtomicBoolean dead = new AtomicBoolean();
    double[] seconds = new double[CLIENTS];
    Load.times(
        1,
        CLIENTS,
        (client, once) -> {
          // Only a write that began after the death is sure to have reached the next leader.
          boolean afterDeath = false;
          for (int index = 0; !afterDeath; index++) {
            afterDeath = dead.get();
            write.call(client, index);
            if (writes.incrementAndGet() == warm) {
              killed.set(System.nanoTime());
              leader.destroyForcibly();
              Driver.await("the leader ends", Duration.ofSeconds(30), () -> hasEnded(leader));
              dead.set(true);
            }
          }
          seconds[client] = (System.nanoTime() - killed.get()) / 1e9;
        });
    Arrays.sort(seconds);
    Driver.report("last client", seconds[CLIENTS - 1]);
    Driver.report("median client", seconds[CLIENTS / 2]);
  }

  /** A process that its parent has yet to collect counts as alive, but has no command. */
  private static boolean hasEnded(ProcessHandle process) {
    return process.info().command().isEmpty();
  }
}
