package dev.quarry.consensus;

import com.google.common.net.HostAndPort;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.raft.MemberConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Where one master keeps its store, and who the masters are.
 *
 * @param masters all of them, this one included
 */
public record StoreConfig(
    Path folder, String name, List<Master> masters, ClusterKey key, Settings settings) {

  /** A master, with the {@code host:port} that clients call and the one that Raft uses. */
  public record Master(String name, String address, String raftAddress) {}

  MemberConfig member() {
    return new MemberConfig(
        folder,
        name,
        masters.stream()
            .collect(
                Collectors.toMap(
                    Master::name, master -> HostAndPort.fromString(master.raftAddress()))),
        key,
        settings.get(StoreSettings.ELECTION_TIMEOUT),
        settings.get(StoreSettings.CHECKPOINT_SIZE));
  }

  /** The address at which clients reach a master, or an empty string for a stranger. */
  String addressOf(String master) {
    return masters.stream()
        .filter(known -> known.name().equals(master))
        .map(Master::address)
        .findAny()
        .orElse("");
  }
}
