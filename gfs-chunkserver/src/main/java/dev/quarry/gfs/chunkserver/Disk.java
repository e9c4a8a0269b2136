package dev.quarry.gfs.chunkserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder for replicas on one disk, stamped with its owner and locked while in use. */
final class Disk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Disk.class);
  private static final String STAMP = "stamp";
  private static final String FORMAT = "quarry-chunks 1\n";

  private final Path folder;
  private final long reserve;
  private final FileChannel lock;
  private final AtomicLong usedBytes = new AtomicLong();
  private volatile long freeBytes;
  private volatile boolean failed;

  /** Refuses, with {@link QuarryException}, a folder that is not this owner's to use. */
  Disk(Path folder, String owner, long reserve) throws IOException {
    this.folder = folder;
    this.reserve = reserve;
    DurableFiles.createFolders(folder);
    Path stamp = folder.resolve(STAMP);
    if (Files.notExists(stamp)) {
      DurableFiles.write(stamp, (FORMAT + owner).getBytes(UTF_8));
    }
    String found = new String(Files.readAllBytes(stamp), UTF_8);
    if (!found.startsWith(FORMAT)) {
      throw refusal(ErrorCode.UNSUPPORTED, "has a format that this release does not know");
    } else if (!found.equals(FORMAT + owner)) {
      throw refusal(ErrorCode.PRECONDITION_FAILED, "belongs to another cluster or node");
    }
    lock = FileChannel.open(stamp, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw refusal(ErrorCode.BUSY, "is in use by another process");
    }
    refresh();
  }

  Path folder() {
    return folder;
  }

  Path path(ReplicaName name) {
    return folder.resolve(name.relativePath());
  }

  List<ReplicaName> list() throws IOException {
    List<ReplicaName> names = new ArrayList<>();
    try (DirectoryStream<Path> subfolders = Files.newDirectoryStream(folder, "[0-9a-f][0-9a-f]")) {
      for (Path subfolder : subfolders) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(subfolder)) {
          files.forEach(file -> ReplicaName.parse("" + file.getFileName()).ifPresent(names::add));
        }
      }
    }
    return names;
  }

  /** Creates a replica's file. Its folder is durable, but its own name is not yet. */
  FileChannel create(ReplicaName name) throws IOException {
    Path path = path(name);
    synchronized (this) {
      if (Files.notExists(folder.resolve(STAMP))) {
        throw new IOException(folder + " is gone"); // Do not fill the disk beneath a lost mount.
      }
      DurableFiles.createFolders(requireNonNull(path.getParent()));
    }
    return FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  void countUsed(long change) {
    usedBytes.addAndGet(change);
  }

  long usedBytes() {
    return usedBytes.get();
  }

  /** The space that new chunks may take, as of the last {@link #refresh}. */
  long freeBytes() {
    return failed ? 0 : freeBytes;
  }

  boolean hasFailed() {
    return failed;
  }

  void refresh() {
    freeBytes = Math.max(0, folder.toFile().getUsableSpace() - reserve);
    if (!failed && !Files.exists(folder.resolve(STAMP))) {
      fail(new NoSuchFileException(folder.resolve(STAMP).toString()));
    }
  }

  /** After an error, tells a bad file from a bad disk. A full disk has not failed. */
  void probe() {
    try {
      Path probe = folder.resolve("probe");
      DurableFiles.write(probe, new byte[1]);
      Files.deleteIfExists(probe);
    } catch (IOException e) {
      // Running out of descriptors is no fault of the disk.
      if (QuarryException.from(e).code() != ErrorCode.NO_SPACE && canOpenFiles()) {
        fail(e);
      }
    }
    refresh();
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static boolean canOpenFiles() {
    try {
      FileChannel.open(Path.of("/dev/null")).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void fail(IOException cause) {
    LOG.error("The disk at {} has failed, and its replicas are given up", folder, cause);
    failed = true;
  }

  private QuarryException refusal(ErrorCode code, String why) {
    return new QuarryException(code, folder + " " + why + "; it was left untouched");
  }
}
