package dev.quarry.lock.server;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.View;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.wire.LockPaths;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up the rows of the tree. */
final class Entries {
  /** Anyone may make an entry in the root. */
  private static final Metadata ROOT =
      Metadata.newBuilder()
          .setFolder(true)
          .setAcl(Permission.privateTo(Identity.admin()).toBuilder().setMode(0666))
          .build();

  private Entries() {}

  static Key key(String path) {
    return Key.of(LockPaths.parent(path) + '\0' + LockPaths.name(path));
  }

  static @Nullable Metadata get(View view, String path) {
    Metadata entry = view.get(Tables.ENTRIES, key(path));
    return entry == null && path.equals(LockPaths.ROOT) ? ROOT : entry;
  }

  /** As {@link #get}, for a caller who must be allowed to look into each folder on the way. */
  static @Nullable Metadata find(View view, Identity caller, String path) {
    if (!caller.isAdmin() && !path.equals(LockPaths.ROOT)) {
      String parent = LockPaths.parent(path);
      Metadata folder = find(view, caller, parent);
      if (folder == null) {
        return null;
      }
      Permission.READ.check(caller, parent, folder);
    }
    return get(view, path);
  }

  static Metadata require(View view, Identity caller, String path) {
    Metadata entry = find(view, caller, path);
    if (entry == null) {
      throw new QuarryException(ErrorCode.NOT_FOUND, path + ": no such file or folder");
    }
    return entry;
  }

  /** The entries of a folder whose names come after the given one, by path. */
  static Map<String, Metadata> children(View view, String folder, String after, int limit) {
    Key prefix = Key.of(folder + '\0');
    Map<String, Metadata> children = new LinkedHashMap<>();
    for (Row<Metadata> row :
        view.scan(Tables.ENTRIES, prefix, prefix.plus(after).successor(), limit)) {
      children.put(LockPaths.child(folder, row.key().stringFrom(prefix.length())), row.value());
    }
    return children;
  }

  static void checkFolder(String path, Metadata entry) {
    if (!entry.getFolder()) {
      throw new QuarryException(ErrorCode.NOT_A_FOLDER, path + " is not a folder");
    }
  }

  static void checkFile(String path, Metadata entry) {
    if (entry.getFolder()) {
      throw new QuarryException(ErrorCode.IS_A_FOLDER, path + " is a folder");
    }
  }
}
