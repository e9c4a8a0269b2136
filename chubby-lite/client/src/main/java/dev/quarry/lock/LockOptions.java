package dev.quarry.lock;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to hold a lock.
 *
 * @param label shown to all who look at the lock, such as the holder's address
 * @param delay how long the lock stays unavailable if the holder's session expires; null for the
 *     cluster's {@code lock.delay}
 */
public record LockOptions(boolean shared, String label, @Nullable Duration delay) {
  public static final LockOptions EXCLUSIVE = new LockOptions(false, "", null);
  public static final LockOptions SHARED = new LockOptions(true, "", null);

  public LockOptions withLabel(String text) {
    return new LockOptions(shared, text, delay);
  }

  /** Zero is safe where everything that the lock protects checks the sequencer. */
  public LockOptions withDelay(Duration duration) {
    return new LockOptions(shared, label, duration);
  }
}
