package dev.quarry.cli.fs;

import dev.quarry.gfs.FileStatus;

/** A file or folder as the commands show it. */
record Entry(
    String path,
    String type,
    long size,
    long entries,
    String owner,
    String group,
    String mode,
    int replicas,
    String modified) {
  static Entry of(FileStatus status) {
    return new Entry(
        status.path(),
        status.isFolder() ? "folder" : "file",
        status.length(),
        status.entries(),
        status.owner(),
        status.group(),
        Modes.octal(status.mode()),
        status.replication(),
        status.modified().toString());
  }
}
