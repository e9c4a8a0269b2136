package dev.quarry.consensus.raft;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.ClusterKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * One master's place in its Raft group.
 *
 * @param addresses every master's Raft address by name, this one's included
 * @param key proves masters to each other
 * @param electionTimeout the silence after which followers replace a leader
 * @param checkpointBytes the length of log after which the database is saved and the log trimmed
 */
public record MemberConfig(
    Path folder,
    String name,
    Map<String, HostAndPort> addresses,
    ClusterKey key,
    Duration electionTimeout,
    long checkpointBytes) {

  public MemberConfig {
    checkArgument(addresses.containsKey(name), "%s is not one of %s", name, addresses);
  }

  /** Where Ratis keeps its log and votes, within a store's folder. */
  public static Path logRoot(Path store) {
    return store.resolve("log");
  }

  public boolean alone() {
    return addresses.size() == 1;
  }

  HostAndPort addressOf(String member) {
    HostAndPort address = addresses.get(member);
    if (address == null) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "%s does not know a master named %s; restart it".formatted(name, member));
    }
    return address;
  }
}
