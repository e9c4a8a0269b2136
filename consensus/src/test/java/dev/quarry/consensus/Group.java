package dev.quarry.consensus;

import static org.awaitility.Awaitility.await;

import dev.quarry.common.Backoff;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.settings.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.awaitility.core.ConditionFactory;

/** Several masters in this process, which talk over real sockets. */
final class Group implements AutoCloseable {
  private static final Settings SETTINGS =
      new Settings(Map.of("master.checkpoint-size", "64KB", "master.election-timeout", "1s"));

  final ClusterKey key = ClusterKey.generate();
  private final Path root;
  private final List<StoreConfig.Master> masters = new ArrayList<>();
  private final Map<String, Store> running = new ConcurrentHashMap<>();

  Group(Path root, String... founders) throws IOException {
    this.root = root;
    declare(founders);
    for (String name : founders) {
      Stores.found(folder(name));
      start(name);
    }
  }

  static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(20))
        .ignoreExceptionsMatching(thrown -> QuarryException.from(thrown).code().isTransient());
  }

  /** Makes masters known to those that start from now on. */
  void declare(String... names) throws IOException {
    for (String name : names) {
      masters.add(new StoreConfig.Master(name, name, "127.0.0.1:" + freePort()));
    }
  }

  Store start(String name) throws IOException {
    StoreConfig config = new StoreConfig(folder(name), name, List.copyOf(masters), key, SETTINGS);
    Store store = Stores.open(config, voting -> onLeader(leader -> leader.setVoting(name, voting)));
    running.put(name, store);
    return store;
  }

  void stop(String name) throws IOException {
    running.remove(name).close();
  }

  Store store(String name) {
    return running.get(name);
  }

  String leader() {
    return eventually()
        .until(
            () -> running.keySet().stream().filter(name -> store(name).term() != 0).toList(),
            leaders -> leaders.size() == 1)
        .get(0);
  }

  List<String> followers() {
    String leader = leader();
    return running.keySet().stream().filter(name -> !name.equals(leader)).sorted().toList();
  }

  /** Makes a request as a client would, again if the leader changes. */
  <R> R onLeader(Function<Store, CompletableFuture<R>> request) {
    Backoff backoff = new Backoff(Duration.ofMinutes(1));
    while (true) {
      for (Store store : running.values()) {
        try {
          return Futures.await(request.apply(store));
        } catch (QuarryException e) {
          if (!e.code().isTransient()) {
            throw e;
          }
          backoff.pause(e);
        }
      }
    }
  }

  Path folder(String name) {
    return root.resolve(name);
  }

  String raftAddress(String name) {
    return masters.stream()
        .filter(master -> master.name().equals(name))
        .findAny()
        .orElseThrow()
        .raftAddress();
  }

  @Override
  public void close() {
    Executor threads = Threads.pool("stop", running.size() + 1);
    Futures.all(
            List.copyOf(running.keySet()).stream()
                .map(
                    name ->
                        Futures.supply(
                            threads,
                            () -> {
                              stop(name);
                              return name;
                            }))
                .toList())
        .join();
  }

  /** One that no outgoing connection is given while its master is down. */
  private int freePort() {
    return eventually()
        .ignoreException(BindException.class)
        .until(
            () -> {
              int port = ThreadLocalRandom.current().nextInt(5_000, 11_000);
              new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
              return port;
            },
            port ->
                masters.stream().noneMatch(master -> master.raftAddress().endsWith(":" + port)));
  }
}
