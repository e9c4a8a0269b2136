package dev.quarry.lock;

/** What a client knows about its session. */
public enum SessionState {
  /** The lease runs, so all of the session's locks are held. */
  SAFE,
  /** The lease ran out with no word from a master. Hold still: the locks may or may not be lost. */
  JEOPARDY,
  /** Closed, expired, or in jeopardy for the whole grace period. This state is final. */
  ENDED
}
