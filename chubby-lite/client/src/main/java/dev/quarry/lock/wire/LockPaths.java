package dev.quarry.lock.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.util.List;

/** Paths in the lock service's tree. All methods but {@link #normalize} take normal paths. */
public final class LockPaths {
  public static final String ROOT = "/";

  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  private LockPaths() {}

  /** The path with one slash before each name. It refuses a path that no file can have. */
  public static String normalize(String path) {
    byte[] bytes = path.getBytes(UTF_8);
    LockLimits.check(bytes.length, LockLimits.PATH_BYTES, "bytes in a path");
    if (path.isEmpty() || path.contains("\0") || !path.equals(new String(bytes, UTF_8))) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT, "a path is Unicode text, not empty and without NUL");
    }
    List<String> names = NAMES.splitToList(path);
    if (names.contains(".") || names.contains("..")) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, path + ": '.' and '..' are not names");
    }
    return ROOT + String.join("/", names);
  }

  /** The root is its own parent. */
  public static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public static String child(String folder, String name) {
    return folder.equals(ROOT) ? ROOT + name : folder + "/" + name;
  }
}
