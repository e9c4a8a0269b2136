package dev.quarry.gfs.master.tree;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.master.schema.Inode;

/** Rolls back a transaction that needs a file's exact length, so that it can run after a seal. */
public final class MustSealFirst extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final long chunk;

  public MustSealFirst(long chunk) {
    super(null, null, false, false);
    this.chunk = chunk;
  }

  public long chunk() {
    return chunk;
  }

  /** Returns a file that no stream is writing and that has no tail. */
  static Inode settled(Inode file, String path) {
    checkNoWriter(file, path);
    if (file.getTail() != 0) {
      throw new MustSealFirst(file.getTail());
    }
    return file;
  }

  static void checkNoWriter(Inode file, String path) {
    if (file.getWriter() != 0) {
      throw new QuarryException(
          ErrorCode.BUSY,
          path + " is being written by another client; if that died, its lease will soon end");
    }
  }
}
