package dev.quarry.gfs;

import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.wire.GfsPaths;
import java.time.Instant;

/**
 * A file or a folder at one moment.
 *
 * @param id stays the same through renames, and is never used again
 * @param length of a file, or of all files below a folder
 * @param entries the number of files and folders below a folder
 * @param mode Unix permission bits, with the sticky bit
 * @param quotaBytes the most that a folder's length may be, or 0 for no limit
 * @param quotaEntries the most entries that a folder may have, or 0 for no limit
 */
public record FileStatus(
    String path,
    long id,
    boolean isFolder,
    long length,
    long entries,
    String owner,
    String group,
    int mode,
    Instant modified,
    int replication,
    long quotaBytes,
    long quotaEntries) {

  public String name() {
    return GfsPaths.name(path);
  }

  static FileStatus of(String path, EntryInfo info, long length) {
    return new FileStatus(
        path,
        info.getId(),
        info.getFolder(),
        length,
        info.getEntries(),
        info.getOwner(),
        info.getGroup(),
        info.getMode(),
        Instant.ofEpochMilli(info.getModifiedMillis()),
        info.getReplication(),
        info.getQuota().getBytes(),
        info.getQuota().getEntries());
  }
}
