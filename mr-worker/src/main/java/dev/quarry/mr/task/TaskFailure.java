package dev.quarry.mr.task;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.proto.TaskResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.EnumSet;
import java.util.Set;

/** Says in one line why an attempt failed, and judges whether another could do better. */
final class TaskFailure {
  private static final int MAX_MESSAGE = 1000;
  private static final int MAX_TRACE = 12_000;

  /** Errors in what was asked for, as opposed to the state of the cluster. */
  private static final Set<ErrorCode> REFUSALS =
      EnumSet.of(
          ErrorCode.INVALID_ARGUMENT,
          ErrorCode.NOT_FOUND,
          ErrorCode.ALREADY_EXISTS,
          ErrorCode.NOT_A_FOLDER,
          ErrorCode.IS_A_FOLDER,
          ErrorCode.PRECONDITION_FAILED,
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.QUOTA_EXCEEDED,
          ErrorCode.PERMISSION_DENIED,
          ErrorCode.UNSUPPORTED);

  private TaskFailure() {}

  static TaskResult describe(Throwable thrown, TaskContext context) {
    Outcome outcome = Outcome.THREW;
    String message = thrown.toString();
    for (Throwable cause : Throwables.getCausalChain(thrown)) {
      if (cause instanceof QuarryException coded) {
        // A commit that lost a race against an earlier attempt finds out by trying again.
        boolean committing = context.task.getAttempt().getKind() == TaskKind.COMMIT;
        Outcome refusal = committing ? Outcome.THREW : Outcome.REFUSED;
        outcome = REFUSALS.contains(coded.code()) ? refusal : Outcome.CRASHED;
        message = coded.getMessage();
        break;
      } else if (cause instanceof OutOfMemoryError) {
        outcome = Outcome.CRASHED;
        String memory = Units.formatSize(context.task.getJob().getMemory());
        message = "out of memory with " + memory + " (raise --memory)";
      } else if (cause instanceof IOException) {
        outcome = Outcome.CRASHED;
      }
    }
    String position = context.position.get();
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return context
        .result
        .setOutcome(context.result.getLostInputsCount() > 0 ? Outcome.LOST : outcome)
        .setError(
            Ascii.truncate(message, MAX_MESSAGE, "...")
                + (position.isEmpty() ? "" : ", in " + position))
        .setLog(ByteString.copyFromUtf8(Ascii.truncate(trace.toString(), MAX_TRACE, "...\n")))
        .build();
  }
}
