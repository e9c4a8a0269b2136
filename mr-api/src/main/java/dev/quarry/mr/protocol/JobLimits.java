package dev.quarry.mr.protocol;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.mr.proto.JobSpec;

/** What a job may ask for. */
public final class JobLimits {
  public static final int MAX_REDUCERS = 10_000;
  private static final int MAX_COUNTERS = 200;
  private static final int MAX_NAME_LENGTH = 200;
  private static final long MIN_MEMORY = 32L * Units.MB;

  /** The start of the ids that the master gives out. */
  public static final String GENERATED_ID = "job-";

  private static final int MAX_MAPS = 500_000;
  private static final int MAX_SPEC_BYTES = Units.MB;
  private static final int MAX_ATTEMPTS = 100;
  private static final int MAX_REPLICAS = GfsLimits.REPLICAS;

  private JobLimits() {}

  /** Throws if the job is past a limit. */
  public static void check(JobSpec spec) {
    require(
        spec.getSerializedSize() <= MAX_SPEC_BYTES,
        "a job's arguments may take at most 1MB; name inputs by folder or glob");
    require(
        spec.getReducers() >= 0 && spec.getReducers() <= MAX_REDUCERS,
        "--reducers must be between 0 and " + MAX_REDUCERS);
    require(
        !spec.hasSplitSize() || spec.getSplitSize() > 0, "--split-size must be at least 1 byte");
    require(spec.getMemory() >= MIN_MEMORY, "--memory must be at least 32MB");
    require(
        !spec.hasReplicas() || (spec.getReplicas() > 0 && spec.getReplicas() <= MAX_REPLICAS),
        "--replicas must be between 1 and " + MAX_REPLICAS);
    require(
        spec.getMaxAttempts() > 0 && spec.getMaxAttempts() <= MAX_ATTEMPTS,
        "--max-attempts must be between 1 and " + MAX_ATTEMPTS);
    require(spec.getTaskTimeoutMillis() >= 1000, "--task-timeout must be at least 1s");
    require(
        spec.getName().length() <= MAX_NAME_LENGTH,
        "--name may have at most " + MAX_NAME_LENGTH + " characters");
    require(
        spec.getId().isEmpty() || spec.getId().matches("(?!job-\\d+$)\\w[\\w.:@=+-]{0,199}"),
        "--id takes up to 200 letters, digits and _.:@=+- and may not look like job-1");
    for (String jar : spec.getJarsList()) {
      require(jar.matches("[0-9a-f]{64}"), "a jar is named by its SHA-256");
    }
  }

  /** Throws if a job would have too many maps. */
  public static void checkMaps(long count) {
    require(count <= MAX_MAPS, "a job may have at most 500,000 maps; raise --split-size");
  }

  /** Throws if a task may not add this counter to those it has. */
  public static void checkCounter(String name, int existing) {
    require(existing < MAX_COUNTERS, "a task may have at most " + MAX_COUNTERS + " counters");
    require(name.length() <= MAX_NAME_LENGTH, "a counter's name is too long");
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, rule);
    }
  }
}
