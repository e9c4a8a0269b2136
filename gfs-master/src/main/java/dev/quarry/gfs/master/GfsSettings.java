package dev.quarry.gfs.master;

import dev.quarry.common.settings.Setting;
import dev.quarry.gfs.wire.GfsLimits;
import java.time.Duration;
import java.util.List;

/** What an operator can set about the GFS master. */
public final class GfsSettings {
  static final Setting<Long> CHUNK_SIZE =
      Setting.size("gfs.chunk-size", "64MB", "1MB", "64MB", "The most that a new chunk holds.");
  static final Setting<Integer> REPLICAS =
      Setting.integer(
          "gfs.replicas",
          3,
          1,
          GfsLimits.REPLICAS,
          "The replicas of a file that asks for no other number.");
  static final Setting<Duration> DEAD_AFTER =
      Setting.duration(
          "gfs.dead-after",
          "1m",
          "3s",
          "1d",
          "How long a chunkserver is silent before its chunks are copied.");
  static final Setting<Duration> LEASE =
      Setting.duration(
          "gfs.lease",
          "1m",
          "2s",
          "1h",
          "How long a writer is silent before its files are closed for it.");
  static final Setting<Duration> TRASH_TIME =
      Setting.duration(
          "gfs.trash-time", "3d", "0", "3650d", "How long the trash keeps what is put in it.");
  static final Setting<Duration> SWEEP_INTERVAL =
      Setting.duration(
          "gfs.sweep-interval",
          "10m",
          "1s",
          "7d",
          "How often the master looks for expired trash and for files and chunks to compact.");

  public static final List<Setting<?>> ALL =
      List.of(CHUNK_SIZE, REPLICAS, DEAD_AFTER, LEASE, TRASH_TIME, SWEEP_INTERVAL);

  private GfsSettings() {}
}
