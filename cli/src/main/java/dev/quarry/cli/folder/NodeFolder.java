package dev.quarry.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import dev.quarry.common.Backoff;
import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** One node's folder. The node holds a lock on its pid file, which is how others know it runs. */
public record NodeFolder(Path root) {
  private static final String STAMP = "node.properties";

  /** Long enough for another command's glance at the lock, and for a killed node to let go. */
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(1);

  public Path data() {
    return root.resolve("data");
  }

  public Path store() {
    return data().resolve("store");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** What the node's process prints: little but the reason why it could not start. */
  public Path console() {
    return logs().resolve("console.log");
  }

  /** Whether the data folder is still where the running node claimed it. */
  public boolean isStamped() {
    return Files.exists(data().resolve(STAMP));
  }

  /** The node's process, unless it has ended. A pid that is left over means nothing. */
  public Optional<ProcessHandle> process() throws IOException {
    return lockHolder(pidFile());
  }

  /** Synchronized, because Java refuses two locks on a file within one process. */
  private static synchronized Optional<ProcessHandle> lockHolder(Path pidFile) throws IOException {
    try (FileChannel file = FileChannel.open(pidFile)) {
      if (file.tryLock(0, Long.MAX_VALUE, true) != null) {
        return Optional.empty();
      }
      Long pid = Longs.tryParse(Files.readString(pidFile).strip());
      return pid == null ? Optional.empty() : ProcessHandle.of(pid);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** Takes the folder for this process, until the result is closed or the process ends. */
  public Closeable claim(String clusterId) throws IOException {
    stamp(clusterId);
    // The data folder has a lock of its own, in case two nodes' folders lead to it.
    FileChannel dataLock = lock(data().resolve("lock"));
    FileChannel pid = lock(pidFile());
    pid.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
    return () -> {
      try (dataLock;
          pid) {
        Files.deleteIfExists(pidFile());
      }
    };
  }

  /** Stamps an empty data folder as this node's. Refuses, untouched, one that is not. */
  void stamp(String clusterId) throws IOException {
    Path file = data().resolve(STAMP);
    String name = root.getFileName().toString();
    if (Files.exists(file)) {
      Map<String, String> stamp = PropertyFiles.readVersioned(file);
      if (!clusterId.equals(stamp.get("cluster"))) {
        throw refusal("belongs to another cluster");
      }
      if (!name.equals(stamp.get("node"))) {
        throw refusal("belongs to " + stamp.get("node"));
      }
      return;
    }
    DurableFiles.createFolders(data());
    if (!isEmpty(data())) {
      throw refusal("is not empty and is not a node's data folder");
    }
    PropertyFiles.write(
        file,
        "Whose data this is. Do not edit.",
        Map.of(PropertyFiles.FORMAT_KEY, PropertyFiles.FORMAT, "cluster", clusterId, "node", name));
  }

  /** Ignores what a new file system comes with, and the draft of a file that was never finished. */
  static boolean isEmpty(Path folder) throws IOException {
    return MoreFiles.listFiles(folder).stream()
        .map(file -> file.getFileName().toString())
        .allMatch(name -> name.equals("lost+found") || name.startsWith("." + STAMP));
  }

  static FileChannel openForLocking(Path file) throws IOException {
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private FileChannel lock(Path file) throws IOException {
    FileChannel channel = openForLocking(file);
    Backoff backoff = new Backoff(LOCK_PATIENCE);
    while (channel.tryLock() == null) {
      backoff.pause(new QuarryException(ErrorCode.BUSY, data() + " is in use by a running node"));
    }
    return channel;
  }

  private QuarryException refusal(String why) {
    return new QuarryException(
        ErrorCode.PRECONDITION_FAILED, data() + " " + why + "; it was left as it is");
  }

  private Path pidFile() {
    return root.resolve("pid");
  }
}
