package dev.quarry.gfs.master;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.quarry.common.settings.Settings;
import dev.quarry.gfs.master.fleet.Fleet;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** The GFS master's memory for one term as leader. The store's lock guards it. */
final class Term {
  /** A longer gap between readings is a pause of this master, for which nobody else is blamed. */
  private static final long LONGEST_STEP_NANOS = SECONDS.toNanos(1);

  final Fleet fleet;

  /** While a snapshot is built, the chunks that its source had must stay. */
  int snapshotsUnderWay;

  private final long leaseMillis;
  private final Map<Long, Long> sessionRenewals = new HashMap<>();
  private long lastNanos = System.nanoTime();
  private long runningNanos;

  Term(Settings settings) {
    leaseMillis = settings.get(GfsSettings.LEASE).toMillis();
    fleet = new Fleet(this::millis, new SplittableRandom(), settings.get(GfsSettings.DEAD_AFTER));
  }

  /** How long this master has been running as leader. */
  long millis() {
    long now = System.nanoTime();
    runningNanos += Math.min(now - lastNanos, LONGEST_STEP_NANOS);
    lastNanos = now;
    return NANOSECONDS.toMillis(runningNanos);
  }

  long leaseMillis() {
    return leaseMillis;
  }

  void renew(long session) {
    sessionRenewals.put(session, millis());
  }

  /** Renewals are not logged, so a session that this leader does not know gets a full lease. */
  boolean hasExpired(long session) {
    return millis() - sessionRenewals.getOrDefault(session, 0L) > leaseMillis;
  }

  void forgetExpiredSessions() {
    long now = millis();
    sessionRenewals.values().removeIf(renewed -> now - renewed > leaseMillis);
  }
}
