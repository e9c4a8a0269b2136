package dev.quarry.common;

/** Why a request failed. The numbers travel on the wire and never change. */
public enum ErrorCode {
  /** A fault in Quarry itself. */
  INTERNAL(1),
  INVALID_ARGUMENT(2),
  NOT_FOUND(3),
  ALREADY_EXISTS(4),
  NOT_A_FOLDER(5),
  IS_A_FOLDER(6),
  NOT_EMPTY(7),
  /** A condition that the caller set, or that the operation needs, does not hold. */
  PRECONDITION_FAILED(8),
  /** The input is past a stated limit of size, depth or rate. */
  LIMIT_EXCEEDED(9),
  QUOTA_EXCEEDED(10),
  NO_SPACE(11),
  UNAUTHENTICATED(12),
  PERMISSION_DENIED(13),
  /** The peer or the stored data is of a version that this release does not know. */
  UNSUPPORTED(14),
  NOT_LEADER(15),
  /** No connection could be made, or it broke. The request may have taken effect. */
  UNREACHABLE(16),
  /** The server is up but cannot do this yet. */
  UNAVAILABLE(17),
  /** No reply came in time. The request may have taken effect. */
  TIMEOUT(18),
  CANCELLED(19),
  IO_ERROR(20),
  /** Bytes do not match their checksum. */
  CORRUPT(21),
  /** No replica of some data can be read. */
  DATA_UNAVAILABLE(22),
  /** The chunk takes no more appends. */
  SEALED(23),
  /** The caller's lease or session has ended, and others may have taken over. */
  LEASE_EXPIRED(24),
  /** Another client holds what the request needs. */
  BUSY(25),
  /** It can no longer be told whether the request took effect. */
  OUTCOME_UNKNOWN(26),
  /** The user's own code failed. */
  USER_CODE(27);

  private final int number;

  ErrorCode(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  /** The code with this number. One that a later release added reads as {@link #INTERNAL}. */
  public static ErrorCode of(int number) {
    for (ErrorCode code : values()) {
      if (code.number == number) {
        return code;
      }
    }
    return INTERNAL;
  }

  /** Whether the same request may succeed if it is simply sent again, perhaps elsewhere. */
  public boolean isTransient() {
    return this == NOT_LEADER || this == UNREACHABLE || this == UNAVAILABLE || this == TIMEOUT;
  }
}
