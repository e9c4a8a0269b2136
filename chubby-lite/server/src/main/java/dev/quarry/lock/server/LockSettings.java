package dev.quarry.lock.server;

import dev.quarry.common.settings.Setting;
import java.time.Duration;
import java.util.List;

/** What an operator can set about the lock service. */
public final class LockSettings {
  /**
   * A write may wait a whole lease for a cache, so the longest is less than a client's patience.
   */
  public static final Setting<Duration> LEASE =
      Setting.duration(
          "lock.lease",
          "10s",
          "1s",
          "20s",
          "How long a session outlives its last keep-alive, unless its client chooses.");

  public static final Setting<Duration> GRACE =
      Setting.duration(
          "lock.grace",
          "45s",
          "0s",
          "1h",
          "How long a client whose lease has run out looks for a master before it gives up its session.");
  public static final Setting<Duration> DELAY =
      Setting.duration(
          "lock.delay",
          "5s",
          "0s",
          "1m",
          "How long a lock stays unavailable after its holder's session expired, unless the holder chose.");
  public static final Setting<Integer> MAX_SESSIONS =
      Setting.integer(
          "lock.max-sessions", 20_000, 1, 1_000_000, "The most sessions that one user may have.");
  public static final Setting<Integer> MAX_WATCHES =
      Setting.integer(
          "lock.max-watches", 1000, 1, 100_000, "The most watches that one session may have.");

  public static final List<Setting<?>> ALL =
      List.of(LEASE, GRACE, DELAY, MAX_SESSIONS, MAX_WATCHES);

  private LockSettings() {}

  /** A duration that a client chose in place of a setting, held to the same bounds. */
  static int chosenMillis(Setting<Duration> setting, long millis) {
    return (int) setting.parse(millis + "ms").toMillis();
  }
}
