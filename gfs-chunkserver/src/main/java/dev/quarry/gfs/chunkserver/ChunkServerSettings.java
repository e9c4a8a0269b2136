package dev.quarry.gfs.chunkserver;

import dev.quarry.common.settings.Setting;
import java.time.Duration;
import java.util.List;

/** What an operator can set about chunkservers. */
public final class ChunkServerSettings {
  static final Setting<Long> DISK_RESERVE =
      Setting.size(
          "gfs.disk-reserve",
          "512MB",
          "0",
          "1PB",
          "Free space that new chunks leave on each disk, so that reads and deletes keep working.");
  static final Setting<Long> REPAIR_RATE =
      Setting.size(
          "gfs.repair-rate",
          "1GB",
          "1MB",
          "1TB",
          "The most that a node takes in each second for repair and rebalancing.");
  static final Setting<Duration> SCRUB_INTERVAL =
      Setting.duration(
          "gfs.scrub-interval", "7d", "1s", "365d", "How often each replica is read and checked.");
  static final Setting<Long> SCRUB_RATE =
      Setting.size(
          "gfs.scrub-rate", "32MB", "1MB", "1TB", "The most that a node checks each second.");

  public static final List<Setting<?>> ALL =
      List.of(DISK_RESERVE, REPAIR_RATE, SCRUB_INTERVAL, SCRUB_RATE);

  private ChunkServerSettings() {}
}
