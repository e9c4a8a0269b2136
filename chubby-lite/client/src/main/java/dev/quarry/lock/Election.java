package dev.quarry.lock;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.util.Optional;

/** Chooses one leader among the processes that use the same path: the holder of its lock. */
public final class Election {
  private final LockClient client;
  private final String path;

  public Election(LockClient client, String path) {
    this.client = client;
    this.path = path;
  }

  /**
   * Waits until this candidate leads, which it does until the lock is closed or the session ends.
   */
  public Lock campaign(Session session, String name) {
    return session.lock(path, LockOptions.EXCLUSIVE.withLabel(name));
  }

  /** The name of the present leader. A {@link Session#watch} on the path tells when it changes. */
  public Optional<String> leader() {
    try {
      return client.stat(path).holders().stream().findFirst().map(Entry.Holder::label);
    } catch (QuarryException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
