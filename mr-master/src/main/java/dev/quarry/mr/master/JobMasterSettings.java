package dev.quarry.mr.master;

import dev.quarry.common.settings.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of the job master. */
public final class JobMasterSettings {
  static final Setting<Duration> WORKER_TIMEOUT =
      Setting.duration(
          "mr.worker-timeout",
          "10s",
          "2s",
          "1h",
          "Silence after which a worker's tasks run again.");
  static final Setting<Integer> HISTORY =
      Setting.integer("mr.history", 1000, 10, 20_000, "How many jobs are remembered.");

  public static final List<Setting<?>> ALL = List.of(WORKER_TIMEOUT, HISTORY);

  private JobMasterSettings() {}
}
