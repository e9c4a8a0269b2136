package dev.quarry.consensus.disk;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.quarry.common.DurableFiles;
import dev.quarry.consensus.proto.AppliedPosition;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The durable copies of the database, each in a folder named by the log index that it includes. The
 * live database is only a cache: every start rebuilds it from the latest copy and the Raft log.
 */
public final class Checkpoints {
  /** A finished checkpoint. */
  public record Saved(Path folder, AppliedPosition position, List<Path> files) {}

  private final Path store;
  private final Path root;
  private final int kept;

  /** Keeps the latest few, since a follower may still be receiving an older one. */
  public Checkpoints(Path store, int kept) {
    this.store = store.toAbsolutePath();
    this.root = this.store.resolve("checkpoints");
    this.kept = kept;
  }

  /** The folder that Ratis sends from, and that it replaces whole with one received. */
  public Path root() {
    return root;
  }

  /** Where Ratis gathers the files of a checkpoint that it is receiving. */
  public Path inbox() {
    return store.resolve("incoming");
  }

  /** Clears up after a crash, which may have come between the two renames of a replacement. */
  public void recover() throws IOException {
    for (Path sibling : MoreFiles.listFiles(store)) {
      if (sibling.getFileName().toString().startsWith(root.getFileName() + ".tmp")) {
        if (Files.exists(root)) {
          delete(sibling);
        } else {
          Files.move(sibling, root);
        }
      }
    }
    delete(inbox());
    Files.createDirectories(root);
    DurableFiles.syncFolder(store);
  }

  public Optional<Saved> latest() throws IOException {
    List<Path> folders = oldestFirst();
    return folders.isEmpty()
        ? Optional.empty()
        : Optional.of(read(folders.get(folders.size() - 1)));
  }

  /**
   * Copies the database, which may be written meanwhile, and deletes the copies too old to keep.
   */
  public Saved save(Database database) throws IOException {
    Path draft = store.resolve("draft");
    delete(draft);
    database.checkpoint(draft);
    Path folder = root.resolve("%020d".formatted(Database.positionOf(draft).getLogIndex()));
    if (!Files.exists(folder)) {
      Files.move(draft, folder);
      DurableFiles.syncFolder(root);
    }
    List<Path> folders = oldestFirst();
    for (Path old : folders.subList(0, Math.max(0, folders.size() - kept))) {
      delete(old);
    }
    return read(folder);
  }

  /** Makes received files durable, which Ratis does not. */
  public void syncInbox() throws IOException {
    try (Stream<Path> received = Files.walk(inbox())) {
      for (Path path : received.toList()) {
        try (FileChannel channel = FileChannel.open(path)) {
          channel.force(true);
        }
      }
    }
  }

  /** Replaces the live database's folder with the checkpoint's content, or with nothing. */
  public static void restore(Optional<Saved> checkpoint, Path live) throws IOException {
    delete(live);
    Files.createDirectories(live);
    for (Path file : checkpoint.map(Saved::files).orElse(List.of())) {
      Path copy = live.resolve(file.getFileName());
      if (file.toString().endsWith(".sst")) {
        Files.createLink(copy, file);
      } else {
        Files.copy(file, copy);
      }
    }
  }

  private static Saved read(Path folder) throws IOException {
    AppliedPosition position = Database.positionOf(folder);
    Database.checkVersion(position.getVersion(), folder.toString());
    // Ratis leaves a digest beside each file that it has received.
    List<Path> files =
        MoreFiles.listFiles(folder).stream()
            .filter(file -> !file.toString().endsWith(".md5"))
            .toList();
    return new Saved(folder, position, files);
  }

  private List<Path> oldestFirst() throws IOException {
    return MoreFiles.listFiles(root).stream().sorted().toList();
  }

  /** Deletes a folder with all that is in it, if it exists. */
  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
