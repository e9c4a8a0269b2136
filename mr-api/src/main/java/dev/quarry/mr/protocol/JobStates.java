package dev.quarry.mr.protocol;

import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.TaskKind;
import java.util.Locale;

/** Questions about a job's state, and the names that people see. */
public final class JobStates {
  private JobStates() {}

  public static boolean hasEnded(JobState state) {
    return isSuccess(state) || state == JobState.FAILED || state == JobState.KILLED;
  }

  public static boolean isSuccess(JobState state) {
    return state == JobState.SUCCEEDED || state == JobState.SKIPPED;
  }

  /** Such as {@code map-3} or {@code commit}. */
  public static String taskName(AttemptId attempt) {
    boolean numbered = attempt.getKind() == TaskKind.MAP || attempt.getKind() == TaskKind.REDUCE;
    return label(attempt.getKind()) + (numbered ? "-" + attempt.getTask() : "");
  }

  public static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
