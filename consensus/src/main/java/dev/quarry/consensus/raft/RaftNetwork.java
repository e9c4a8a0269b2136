package dev.quarry.consensus.raft;

import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.ServerFactory;

/** Plugs Quarry's transport into Ratis. Public because Ratis creates it by name. */
public final class RaftNetwork implements RpcType {
  private static final String LINKS = "quarry.links";

  static void configure(
      MemberConfig config,
      RaftProperties properties,
      Parameters parameters,
      Runnable onConnectionClosed) {
    RaftConfigKeys.Rpc.setType(properties, new RaftNetwork());
    parameters.put(LINKS, new Factory(config, onConnectionClosed), Factory.class);
  }

  @Override
  public String name() {
    return RaftNetwork.class.getName();
  }

  @Override
  public RpcFactory newFactory(Parameters parameters) {
    return parameters.getNonNull(LINKS, Factory.class);
  }

  private record Factory(MemberConfig config, Runnable onConnectionClosed)
      implements ServerFactory {
    @Override
    public RpcType getRpcType() {
      return new RaftNetwork();
    }

    @Override
    public RaftLinks newRaftServerRpc(RaftServer server) {
      return new RaftLinks(config, server, onConnectionClosed);
    }
  }
}
