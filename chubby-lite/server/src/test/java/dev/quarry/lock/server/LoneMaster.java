package dev.quarry.lock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Profile;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Stores;
import dev.quarry.lock.LockClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The service on a real store and socket, in this process. Restarting it begins a new term. */
final class LoneMaster implements AutoCloseable {

  private final Path folder;
  private final ClusterKey key = ClusterKey.generate();
  private final Transport transport = new Transport(key.issue(Identity.node()));
  private final List<AutoCloseable> clients = new ArrayList<>();
  private int port;
  private RpcServer server;
  private LockService service;
  Store store;

  LoneMaster(Path folder) throws IOException {
    this.folder = folder;
    start();
  }

  Masters masters(Identity identity) {
    Masters masters = Masters.connect(new Profile(List.of(server.address()), key.issue(identity)));
    clients.add(masters);
    return masters;
  }

  LockClient client(Identity identity) {
    LockClient client = new LockClient(masters(identity));
    clients.add(client);
    return client;
  }

  void start() throws IOException {
    store = Stores.openAlone(folder);
    server =
        new RpcServer(
            new InetSocketAddress("127.0.0.1", port), transport, key, new MetricRegistry());
    port = HostAndPort.fromString(server.address()).getPort();
    service = new LockService(server, new Settings(Map.of("lock.grace", "1m")), store);
    service.startAsync().awaitRunning();
    server.start();
  }

  void stop() throws IOException {
    server.close();
    service.stopAsync().awaitTerminated();
    store.close();
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable client : Lists.reverse(clients)) {
      client.close();
    }
    stop();
    transport.close();
  }

  static void assertFails(ErrorCode code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            QuarryException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }
}
