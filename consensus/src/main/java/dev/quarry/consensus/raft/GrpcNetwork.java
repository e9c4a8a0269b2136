package dev.quarry.consensus.raft;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.thirdparty.io.grpc.Attributes;
import org.apache.ratis.thirdparty.io.grpc.ServerTransportFilter;
import org.apache.ratis.util.TimeDuration;

/** The transport between masters: gRPC with mutual TLS. A single master never loads it. */
final class GrpcNetwork {
  private GrpcNetwork() {}

  static void configure(
      MemberConfig config,
      RaftProperties properties,
      Parameters parameters,
      Runnable onConnectionClosed) {
    HostAndPort address = config.addressOf(config.name());
    GrpcConfigKeys.Server.setHost(properties, address.getHost());
    GrpcConfigKeys.Server.setPort(properties, address.getPort());
    GrpcConfigKeys.Server.setHeartbeatChannel(properties, false);
    GrpcConfigKeys.Server.setBossGroupSize(properties, 1);
    GrpcConfigKeys.Server.setWorkerGroupSize(properties, 1);
    GrpcConfigKeys.Client.setWorkerGroupSize(properties, 1);

    // Ratis notices that a checkpoint's receiver is gone only after the product of these two.
    GrpcConfigKeys.Server.setInstallSnapshotRequestElementLimit(properties, 2);
    GrpcConfigKeys.Server.setInstallSnapshotRequestTimeout(properties, TimeDuration.ONE_SECOND);

    MemberConfig.Certificates files = requireNonNull(config.certificates());
    GrpcConfigKeys.TLS.setConf(
        parameters,
        new GrpcTlsConfig(
            files.key().toFile(), files.certificate().toFile(), files.authority().toFile(), true));

    ServerTransportFilter watcher =
        new ServerTransportFilter() {
          @Override
          public void transportTerminated(Attributes attributes) {
            onConnectionClosed.run();
          }
        };
    GrpcConfigKeys.Server.setServicesCustomizer(
        parameters, (builder, services) -> builder.addTransportFilter(watcher));
  }
}
