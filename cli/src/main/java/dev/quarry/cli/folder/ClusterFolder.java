package dev.quarry.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Profile;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** The folder that holds a cluster's layout, secrets, settings and local nodes. */
public record ClusterFolder(Path root) {
  private static final String LOCK = "cluster.lock";

  public ClusterFolder {
    root = root.toAbsolutePath().normalize();
  }

  public boolean exists() {
    return Files.exists(layoutFile());
  }

  public Layout layout() throws IOException {
    if (!exists()) {
      throw new QuarryException(
          ErrorCode.NOT_FOUND,
          Files.isRegularFile(root)
              ? root + " is a file; this command needs the cluster's folder"
              : "there is no cluster at " + root + "; 'quarry cluster start' creates one");
    }
    return Layout.read(layoutFile());
  }

  public ClusterKey key() throws IOException {
    try {
      return new ClusterKey(HexFormat.of().parseHex(Files.readString(keyFile()).strip()));
    } catch (IllegalArgumentException e) {
      throw PropertyFiles.damaged(keyFile(), "it is not a cluster's key");
    }
  }

  public Settings settings() throws IOException {
    return Files.exists(settingsFile())
        ? new Settings(PropertyFiles.read(settingsFile()))
        : Settings.DEFAULTS;
  }

  public void saveSettings(Settings settings) throws IOException {
    PropertyFiles.write(
        settingsFile(),
        "Read as each node starts. See 'quarry cluster config'.",
        settings.values());
  }

  public NodeFolder node(String name) {
    return new NodeFolder(root.resolve("nodes").resolve(name));
  }

  /**
   * Waits until no other command is changing the cluster, and creates the folder if need be. One
   * that holds anything else, or a cluster of a newer format, is refused untouched.
   */
  public Closeable lock() throws IOException {
    if (exists() || Files.isRegularFile(root)) {
      layout();
    } else if (Files.exists(root) && holdsOtherFiles()) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED,
          root + " is not empty and is not a cluster's folder; name another with --cluster");
    }
    DurableFiles.createFolders(root);
    FileChannel channel = NodeFolder.openForLocking(root.resolve(LOCK));
    channel.lock();
    return channel;
  }

  /** Writes a new cluster, or finishes one whose creation was cut short. Needs the lock. */
  public Layout create(List<NodeSpec> nodes) throws IOException {
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
    String id = exists() ? layout().id() : UUID.randomUUID().toString();
    new Layout(id, nodes, false).write(layoutFile());
    String key = HexFormat.of().formatHex(ClusterKey.generate().bytes());
    DurableFiles.write(keyFile(), (key + "\n").getBytes(UTF_8));
    for (NodeSpec node : nodes) {
      if (node.isMaster()) {
        node(node.name()).stamp(id);
        Stores.found(node(node.name()).store());
      }
    }
    return update(new Layout(id, nodes, true));
  }

  /** Saves a layout, after all that its nodes and the administrator need. Needs the lock. */
  public Layout update(Layout layout) throws IOException {
    new Profile(layout.masterAddresses(), key().issue(Identity.admin()))
        .save(root.resolve(Profile.FILE_NAME));
    layout.write(layoutFile());
    return layout;
  }

  private boolean holdsOtherFiles() throws IOException {
    // Creation writes the lock, the layout and the key, in that order, and may be under way.
    boolean lostItsLayout = Files.exists(keyFile()) && !exists();
    return lostItsLayout || (!NodeFolder.isEmpty(root) && !Files.exists(root.resolve(LOCK)));
  }

  private Path layoutFile() {
    return root.resolve("cluster.properties");
  }

  private Path keyFile() {
    return root.resolve("cluster.key");
  }

  private Path settingsFile() {
    return root.resolve("settings.properties");
  }
}
