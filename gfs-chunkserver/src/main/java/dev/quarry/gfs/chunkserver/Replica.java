package dev.quarry.gfs.chunkserver;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** One replica's file. Its lock keeps the file's name still for those who open it. */
final class Replica {
  private final Disk disk;
  private volatile ReplicaName name;
  private volatile @Nullable OpenReplica open;

  Replica(Disk disk, ReplicaName name, @Nullable OpenReplica open) {
    this.disk = disk;
    this.name = name;
    this.open = open;
    disk.countUsed(name.length());
  }

  Disk disk() {
    return disk;
  }

  ReplicaName name() {
    return name;
  }

  Path path() {
    return disk.path(name);
  }

  /** Set for as long as the replica takes appends, which is never again after a restart. */
  @Nullable OpenReplica open() {
    return open;
  }

  synchronized FileChannel openFile() throws IOException {
    return FileChannel.open(path());
  }

  /**
   * Ends an open replica's appends. Neither footer nor name is synced: if they are lost, {@link
   * #recover} finds the same bytes or more.
   */
  synchronized void seal() throws IOException {
    OpenReplica appends = open;
    if (appends != null) {
      long length = appends.stop();
      try {
        appends.finish();
      } catch (IOException e) {
        disk.probe(); // On a full disk the replica is good without its footer.
      }
      rename(length, ReplicaName.Kind.CHUNK);
      open = null;
    }
  }

  /** Seals a replica that was open when the last process ended. A torn one keeps all its bytes. */
  synchronized void recover() throws IOException {
    try (FileChannel file =
        FileChannel.open(path(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      BlockScan scan = new BlockScan(Long.MAX_VALUE);
      if (ReplicaFormat.hasHeader(file, name.chunk())) {
        scan.through(file);
      }
      file.force(false); // What a killed process wrote may be only in the page cache.
      rename(
          scan.finish().length(),
          scan.isComplete() ? ReplicaName.Kind.CHUNK : ReplicaName.Kind.TORN);
    }
  }

  synchronized void rename(long length, ReplicaName.Kind kind) throws IOException {
    ReplicaName renamed = new ReplicaName(name.chunk(), length, kind);
    Files.move(path(), disk.path(renamed), StandardCopyOption.ATOMIC_MOVE);
    disk.countUsed(length - name.length());
    name = renamed;
  }

  /** Deletes the file, or at least stops using it. */
  synchronized void discard() {
    OpenReplica appends = open;
    open = null;
    disk.countUsed(-name.length());
    try {
      try {
        if (appends != null) {
          appends.finish();
        }
      } finally {
        Files.deleteIfExists(path());
      }
    } catch (IOException e) {
      disk.probe();
    }
  }
}
