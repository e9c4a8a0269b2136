package dev.quarry.cli.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.codahale.metrics.MetricRegistry;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Service;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.Layout;
import dev.quarry.cli.folder.NodeFolder;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.cli.shell.Installation;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.StoreConfig;
import dev.quarry.consensus.Stores;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.cluster.MasterSponsor;
import dev.quarry.consensus.cluster.Membership;
import dev.quarry.consensus.cluster.Users;
import dev.quarry.consensus.proto.NodeReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: its folder, its port, its store if it is a master, and its roles. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final Duration FOLDER_CHECK_INTERVAL = Duration.ofSeconds(5);
  private static final Duration REGISTER_RETRY = Duration.ofMillis(50);

  /**
   * A worker's roles report at once if a master is there, and otherwise only at their next beat.
   */
  private static final Duration WAIT_FOR_MASTERS = Duration.ofSeconds(5);

  private final ClusterFolder cluster;
  private final Layout layout;
  private final NodeSpec spec;
  private final NodeFolder folder;
  private final long startNanos = System.nanoTime();
  private final Closer closer = Closer.create();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private @Nullable Store store;

  private Node(ClusterFolder cluster, String name) throws IOException {
    this.cluster = cluster;
    this.layout = cluster.layout();
    this.spec = layout.node(name);
    this.folder = cluster.node(name);
  }

  /** Returns once the node serves. A node that fails to start is left for the process to end. */
  public static Node start(ClusterFolder cluster, String name) throws IOException {
    Node node = new Node(cluster, name);
    node.open();
    return node;
  }

  /** Completes when the node is closed, and fails when its state is in doubt. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() throws IOException {
    LOG.info("Stopping {}", spec.name());
    ended.complete(null);
    closer.close();
  }

  private void open() throws IOException {
    Settings settings = cluster.settings();
    settings.check(Roles.settings());
    ClusterKey key = cluster.key();
    closer.register(folder.claim(layout.id()));
    NodeLog.keepIn(folder.logs());
    LOG.info("Starting {} of Quarry {} on {}", spec.name(), Installation.version(), spec.address());
    Masters masters =
        new Masters(new Transport(key.issue(Identity.node())), layout.masterAddresses());
    closer.register(masters::close);
    if (spec.isMaster()) {
      store = openStore(settings, masters.transport());
    }

    NodeContext context = listen(settings, key, masters);
    List<Service> services = store == null ? workerRoles(context) : masterRoles(context, store);
    context.server().serve(ClusterProtocol.DESCRIBE, (call, nothing) -> completedFuture(report()));
    NodeMetrics.serve(context, store);
    CompletableFuture<Nothing> registered = new CompletableFuture<>();
    register(masters, registered);
    if (store == null) {
      Futures.await(CompletableFuture.anyOf(registered, Futures.after(WAIT_FOR_MASTERS)));
    }
    services.forEach(this::startService);
    // Registered last, so that requests stop before the services that they use.
    closer.register(context.server()::close);
    context.server().start();
    watchFolder();
    LOG.info("{} is serving", spec.name());
  }

  private Store openStore(Settings settings, Transport transport) throws IOException {
    List<StoreConfig.Master> masters =
        layout.withRole(NodeSpec.Role.MASTER).stream()
            .map(node -> new StoreConfig.Master(node.name(), node.address(), node.raftAddress()))
            .toList();
    StoreConfig config =
        new StoreConfig(folder.store(), spec.name(), masters, cluster.key(), settings);
    Store opened = Stores.open(config, new MasterSponsor(transport, config));
    closer.register(opened::close);
    opened.stopped().exceptionally(this::fail);
    return opened;
  }

  private NodeContext listen(Settings settings, ClusterKey key, Masters masters) {
    HostAndPort address = HostAndPort.fromString(spec.address());
    InetSocketAddress socket = new InetSocketAddress(address.getHost(), address.getPort());
    MetricRegistry metrics = new MetricRegistry();
    return new NodeContext(
        NodeInfo.newBuilder()
            .setName(spec.name())
            .setAddress(spec.address())
            .setRack(spec.rack())
            .build(),
        folder.data(),
        spec.disks().isEmpty() ? List.of(folder.data()) : spec.disks(),
        settings,
        key,
        new RpcServer(socket, masters.transport(), key, metrics),
        masters.transport(),
        masters,
        metrics);
  }

  private static List<Service> masterRoles(NodeContext context, Store store) {
    Users users = new Users(context.server(), store, context.key());
    context.server().setAdmission(((Consumer<Identity>) Node::checkScope).andThen(users::admit));
    return Roles.master(context, store, new Membership(context.server(), store));
  }

  private static List<Service> workerRoles(NodeContext context) {
    context.server().setAdmission(Node::checkScope);
    return Roles.worker(context);
  }

  private static void checkScope(Identity caller) {
    if (caller.claims().getScope().equals(ClusterProtocol.METRICS_SCOPE)) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the token is only for metrics");
    }
  }

  private void startService(Service service) {
    service.addListener(
        new Service.Listener() {
          @Override
          public void failed(Service.State from, Throwable failure) {
            fail(failure);
          }
        },
        MoreExecutors.directExecutor());
    try {
      service.startAsync().awaitRunning();
    } catch (IllegalStateException e) {
      throw QuarryException.from(service.failureCause());
    }
    closer.register(() -> service.stopAsync().awaitTerminated());
  }

  private void register(Masters masters, CompletableFuture<Nothing> registered) {
    masters
        .callAsync(ClusterProtocol.REGISTER, spec.member())
        .whenComplete(
            (nothing, failure) -> {
              if (failure == null) {
                registered.complete(nothing);
              } else if (!ended.isDone()) {
                Futures.after(REGISTER_RETRY).thenRun(() -> register(masters, registered));
              }
            });
  }

  /** A node whose folder was deleted could no longer be stopped, and would write into nothing. */
  private void watchFolder() {
    ScheduledExecutorService timer = Threads.timer("folder-check");
    closer.register(timer::shutdownNow);
    Threads.repeat(
        timer,
        FOLDER_CHECK_INTERVAL,
        () -> {
          if (!folder.isStamped()) {
            fail(new NoSuchFileException(folder.data().toString()));
          }
        });
  }

  private @Nullable Void fail(Throwable cause) {
    ended.completeExceptionally(cause);
    return null;
  }

  private NodeReport report() {
    return NodeReport.newBuilder()
        .setMember(spec.member())
        .setLeader(store != null && store.term() != 0)
        .setPid(ProcessHandle.current().pid())
        .setUptimeMillis(NANOSECONDS.toMillis(System.nanoTime() - startNanos))
        .build();
  }
}
