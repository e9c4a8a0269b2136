package dev.quarry.lock.wire;

import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;

/** The limits that no setting changes. */
public final class LockLimits {
  public static final int FILE_BYTES = 256 * Units.KB;
  public static final int PATH_BYTES = 1024;
  public static final int LABEL_BYTES = 256;
  public static final int CLAIMS_PER_SESSION = 10_000;
  public static final int EPHEMERAL_FILES_PER_SESSION = 10_000;

  private LockLimits() {}

  /** Refuses an amount beyond the limit. {@code what} is a plural, such as "bytes in a path". */
  public static void check(long amount, long limit, String what) {
    if (amount > limit) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED, "the lock service allows at most " + limit + " " + what);
    }
  }

  public static void checkContent(ByteString content) {
    check(content.size(), FILE_BYTES, "bytes (256KB) in a file");
  }
}
