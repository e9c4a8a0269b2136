package dev.quarry.gfs.wire;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;

/** The sizes past which a request is refused. {@code docs/files.md} lists them. */
public final class GfsLimits {
  public static final int NAME_BYTES = 255;
  public static final int PATH_BYTES = 4096;
  public static final int PATH_DEPTH = 256;
  public static final int RECORD_BYTES = 16 * Units.MB;
  public static final int RECORD_KEY_BYTES = 256;
  public static final int BATCH_EDITS = 1000;
  public static final int REPLICAS = 16;

  /** The extents that one atomic change may touch. */
  public static final int EXTENTS_PER_CHANGE = 8192;

  /** The largest file that the master itself holds. */
  public static final int INLINE_BYTES = 4 * Units.KB;

  /** The most in a stream's packet or a read's reply. With its headers it fits a 512KB buffer. */
  public static final int PIECE_BYTES = 126 * Blocks.DATA_BYTES;

  private GfsLimits() {}

  public static void check(long amount, long limit, String what) {
    if (amount > limit) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED, what + ": " + amount + " is over the limit of " + limit);
    }
  }
}
