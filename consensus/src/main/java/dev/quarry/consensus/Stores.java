package dev.quarry.consensus;

import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.disk.Checkpoints;
import dev.quarry.consensus.raft.MemberConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Opens stores.
 *
 * <p>Raft is safe only while every voter remembers its votes and entries. So a master votes only if
 * its folder carries a mark, which it gets as a founder of the cluster or once it has caught up.
 */
public final class Stores {
  /** The running masters, as seen by one that wants to join them. */
  @FunctionalInterface
  public interface Sponsor {
    /** Returns once the leader has done {@link Store#setVoting} for the joining master. */
    void setVoting(boolean voting);
  }

  private Stores() {}

  /** Prepares the folder of one of a new cluster's first masters. */
  public static void found(Path folder) throws IOException {
    DurableFiles.createFolders(MemberConfig.logRoot(folder));
    DurableFiles.write(voterMark(folder), new byte[0]);
  }

  /** Opens a master's store. A new or wiped master first joins the others through the sponsor. */
  public static Store open(StoreConfig config, Sponsor sponsor) throws IOException {
    if (Files.exists(voterMark(config.folder()))) {
      return Store.start(config, true);
    }
    if (config.masters().size() == 1) {
      throw new QuarryException(
          ErrorCode.DATA_UNAVAILABLE,
          "the only master's store is missing from " + config.folder() + "; put it back");
    }
    sponsor.setVoting(false);
    Checkpoints.delete(config.folder());
    DurableFiles.createFolders(config.folder());
    Store store = Store.start(config, false);
    try {
      sponsor.setVoting(true);
      found(config.folder());
      return store;
    } catch (IOException | RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** Creates or reopens a store with one member, for tests and tools. Returns once it leads. */
  public static Store openAlone(Path folder) throws IOException {
    return openAlone(folder, Settings.DEFAULTS);
  }

  public static Store openAlone(Path folder, Settings settings) throws IOException {
    found(folder);
    StoreConfig.Master only = new StoreConfig.Master("master", "", "127.0.0.1:0");
    Store store =
        Store.start(
            new StoreConfig(folder, only.name(), List.of(only), ClusterKey.generate(), settings),
            true);
    Futures.await(CompletableFuture.anyOf(store.firstLed(), store.stopped()));
    return store;
  }

  private static Path voterMark(Path folder) {
    return MemberConfig.logRoot(folder).resolve("voter");
  }
}
