package dev.quarry.gfs.wire;

import com.google.common.base.Utf8;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.util.ArrayList;
import java.util.List;

/** Paths as text: names joined by slashes, counted from the root whether or not one leads. */
public final class GfsPaths {
  public static final String ROOT = "/";

  private GfsPaths() {}

  /** The names along a path. It refuses a path that no file can have. */
  public static List<String> split(String path) {
    if (path.isEmpty() || path.indexOf('\0') >= 0) {
      throw invalid("a path cannot be empty or hold a NUL character");
    }
    GfsLimits.check(utf8Length(path), GfsLimits.PATH_BYTES, "bytes in a path");
    List<String> names = new ArrayList<>();
    for (int start = 0; start < path.length(); ) {
      int slash = path.indexOf('/', start);
      int end = slash < 0 ? path.length() : slash;
      String name = path.substring(start, end);
      if (name.equals("..")) {
        throw invalid(path + ": a path cannot hold '..'");
      } else if (!name.isEmpty() && !name.equals(".")) {
        GfsLimits.check(utf8Length(name), GfsLimits.NAME_BYTES, "bytes in a name");
        names.add(name);
      }
      start = end + 1;
    }
    GfsLimits.check(names.size(), GfsLimits.PATH_DEPTH, "names in a path");
    return names;
  }

  public static String join(List<String> names) {
    return ROOT + String.join("/", names);
  }

  /** The path with a leading slash, and with no doubled or trailing one. */
  public static String normalize(String path) {
    return join(split(path));
  }

  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** The last name of a path, which is empty for the root. */
  public static String name(String path) {
    List<String> names = split(path);
    return names.isEmpty() ? "" : names.get(names.size() - 1);
  }

  /** The folder that holds a path. The root is its own parent. */
  public static String parent(String path) {
    List<String> names = split(path);
    return join(names.subList(0, Math.max(0, names.size() - 1)));
  }

  private static int utf8Length(String text) {
    try {
      return Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      throw invalid("a path must be valid Unicode");
    }
  }

  private static QuarryException invalid(String message) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
