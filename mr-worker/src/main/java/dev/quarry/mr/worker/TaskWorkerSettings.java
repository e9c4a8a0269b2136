package dev.quarry.mr.worker;

import dev.quarry.common.settings.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of a MapReduce worker. */
public final class TaskWorkerSettings {
  static final Setting<Integer> SLOTS =
      Setting.integer(
          "mr.slots", 0, 0, 4096, "Tasks that run at once on a host. 0 is one for each core.");
  static final Setting<Long> MEMORY =
      Setting.size(
          "mr.memory", "0", "0", "1PB", "Heap of all running tasks on a host. 0 is half its RAM.");
  static final Setting<Duration> KEEP_WARM =
      Setting.duration("mr.keep-warm", "1h", "0", "365d", "How long an idle task JVM is kept.");
  static final Setting<Boolean> DIRECT_SHUFFLE =
      Setting.flag(
          "mr.direct-shuffle",
          true,
          "Whether reducers read map output on their host from its files.");

  public static final List<Setting<?>> ALL = List.of(SLOTS, MEMORY, KEEP_WARM, DIRECT_SHUFFLE);

  private TaskWorkerSettings() {}
}
