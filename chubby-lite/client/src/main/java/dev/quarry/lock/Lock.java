package dev.quarry.lock;

import java.util.concurrent.atomic.AtomicBoolean;

/** A granted lock. It is held until it is closed or its session ends. */
public final class Lock implements AutoCloseable {
  private final Claim claim;
  private final Sequencer sequencer;
  private final AtomicBoolean released = new AtomicBoolean();

  Lock(Claim claim, Sequencer sequencer) {
    this.claim = claim;
    this.sequencer = sequencer;
  }

  public Sequencer sequencer() {
    return sequencer;
  }

  /**
   * Whether the lock is certainly held at this moment, without asking a master. A process can be
   * paused right afterwards, so let the protected resource check the {@link #sequencer} as well.
   */
  public boolean isHeld() {
    return !released.get() && claim.isSafe();
  }

  /** Releases the lock, which goes to the next in line at once. */
  @Override
  public void close() {
    if (!released.getAndSet(true)) {
      claim.release();
    }
  }
}
