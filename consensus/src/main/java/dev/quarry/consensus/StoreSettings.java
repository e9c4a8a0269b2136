package dev.quarry.consensus;

import dev.quarry.common.settings.Setting;
import java.time.Duration;
import java.util.List;

/** What an operator can set about the masters' store. */
public final class StoreSettings {
  public static final Setting<Long> CACHE_SIZE =
      Setting.size(
          "master.cache-size",
          "256MB",
          "4MB",
          "1024GB",
          "The most memory that a master uses to cache metadata.");

  public static final Setting<Long> CHECKPOINT_SIZE =
      Setting.size(
          "master.checkpoint-size",
          "32MB",
          "16KB",
          "1GB",
          "How much log a master writes between checkpoints, and so replays when it restarts.");

  public static final Setting<Duration> ELECTION_TIMEOUT =
      Setting.duration(
          "master.election-timeout",
          "2s",
          "200ms",
          "1m",
          "The silence after which masters replace their leader. A crashed one is replaced at once.");

  public static final List<Setting<?>> ALL = List.of(CACHE_SIZE, CHECKPOINT_SIZE, ELECTION_TIMEOUT);

  private StoreSettings() {}
}
