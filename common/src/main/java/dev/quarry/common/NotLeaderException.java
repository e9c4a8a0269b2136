package dev.quarry.common;

/** The request reached a master that does not lead. */
public final class NotLeaderException extends QuarryException {
  private static final long serialVersionUID = 1;

  private final String leader;

  /** Takes the leader's {@code host:port}, or an empty string if no leader is known. */
  public NotLeaderException(String leader) {
    super(ErrorCode.NOT_LEADER, leader.isEmpty() ? "no master leads" : "the leader is " + leader);
    this.leader = leader;
  }

  public String leader() {
    return leader;
  }
}
