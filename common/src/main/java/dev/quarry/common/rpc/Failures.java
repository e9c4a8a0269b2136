package dev.quarry.common.rpc;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Failure;

/** Carries exceptions across the wire. */
final class Failures {
  private Failures() {}

  static Failure encode(QuarryException e) {
    return Failure.newBuilder()
        .setCode(e.code().number())
        .setMessage(e.getMessage())
        .setLeader(e instanceof NotLeaderException redirect ? redirect.leader() : "")
        .build();
  }

  static QuarryException decode(Failure failure) {
    ErrorCode code = ErrorCode.of(failure.getCode());
    return code == ErrorCode.NOT_LEADER
        ? new NotLeaderException(failure.getLeader())
        : new QuarryException(code, failure.getMessage());
  }
}
