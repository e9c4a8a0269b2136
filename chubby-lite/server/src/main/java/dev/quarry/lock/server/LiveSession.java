package dev.quarry.lock.server;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.lock.server.proto.StoredSession;
import dev.quarry.lock.server.proto.StoredWatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A session as the leader sees it. Its deadline is not logged: each leader starts it afresh. */
final class LiveSession {
  final long id;
  final StoredSession stored;
  final Identity owner;
  final Mailbox mailbox = new Mailbox();
  final Map<Long, LockQueue.Claim> claims = new HashMap<>();
  final Map<Long, StoredWatch> watches = new HashMap<>();
  final Set<String> ephemeralFiles = new HashSet<>();
  final Set<String> cachedFiles = new HashSet<>();

  /** On the clock of {@link Sessions}. */
  long deadlineMillis;

  boolean ended;

  /** Set when it has ended and owns nothing more. */
  boolean removed;

  LiveSession(long id, StoredSession stored, long nowMillis) {
    this.id = id;
    this.stored = stored;
    owner = new Identity(stored.getOwner());
    ended = stored.getEnded();
    deadlineMillis = nowMillis + stored.getLeaseMillis();
  }

  boolean isAliveAt(long nowMillis) {
    return !ended && nowMillis < deadlineMillis;
  }

  static QuarryException expired() {
    return new QuarryException(ErrorCode.LEASE_EXPIRED, "the session has expired");
  }
}
