package dev.quarry.lock;

import dev.quarry.lock.proto.Notice;

/**
 * Something that a {@link Watch} saw.
 *
 * @param revision orders all changes. It is the new generation of a file that was created or
 *     written, and the sequencer of a lock that was granted.
 */
public record Change(long revision, Kind kind, String path) {
  /** What happened. */
  public enum Kind {
    CREATED,
    WRITTEN,
    DELETED,
    LOCKED,
    UNLOCKED
  }

  static Change of(Notice notice) {
    return new Change(
        notice.getRevision(), Kind.valueOf(notice.getKind().name()), notice.getPath());
  }
}
