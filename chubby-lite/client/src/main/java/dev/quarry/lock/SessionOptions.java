package dev.quarry.lock;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run a session.
 *
 * @param lease how long the session outlives its last keep-alive; null for the cluster's {@code
 *     lock.lease}
 * @param caches whether {@link Session#read} keeps what it reads
 */
public record SessionOptions(@Nullable Duration lease, boolean caches) {
  public static final SessionOptions DEFAULTS = new SessionOptions(null, false);

  public SessionOptions withLease(Duration duration) {
    return new SessionOptions(duration, caches);
  }

  /** Reads become local. The price is that a writer waits for this session, at most for a lease. */
  public SessionOptions withCache() {
    return new SessionOptions(lease, true);
  }
}
