package dev.quarry.consensus.raft;

/** What a member reports. Ratis may hold its own locks meanwhile, so never call back into it. */
public interface RaftEvents {
  /** This member leads, and has applied everything that was committed before the term. */
  void elected(long term);

  void deposed();

  /** The member's state is in doubt, and only a restart from disk can mend it. */
  void failed(Throwable cause);
}
