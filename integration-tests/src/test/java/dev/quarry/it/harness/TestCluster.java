package dev.quarry.it.harness;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.gson.JsonElement;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster of real processes in a temporary folder. Closing it kills them and deletes it. */
public final class TestCluster implements AutoCloseable {
  private static final Supplier<Result> PREPARED =
      Suppliers.memoize(
          () -> new Command(Map.of(), List.of(Command.LAUNCHER.toString(), "--version")).await());

  private static @Nullable TestCluster shared;

  private final Path scratch;
  private final ClusterFolder folder;
  private final List<Masters> clients = new CopyOnWriteArrayList<>();

  private TestCluster(Path scratch) {
    this.scratch = scratch;
    this.folder = new ClusterFolder(scratch.resolve("cluster"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** A place for a cluster that has not been created yet. */
  public static TestCluster unstarted() {
    // The first use of a build prints a notice, which no test should have to expect.
    PREPARED.get().succeeds();
    try {
      return new TestCluster(Files.createTempDirectory("quarry-test-"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a cluster with these options of {@code quarry cluster start}. */
  public static TestCluster start(String... options) {
    TestCluster cluster = unstarted();
    cluster.startNodes(options);
    return cluster;
  }

  /**
   * One master and three workers, for all tests that break nothing. Each works under a path of its
   * own, and none closes it.
   */
  public static synchronized TestCluster shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** The cluster's folder. */
  public Path path() {
    return folder.root();
  }

  /** A folder for a test's local files, deleted with the cluster. */
  public Path scratch() {
    return scratch;
  }

  /** A node's data folder. */
  public Path data(String node) {
    return folder.node(node).data();
  }

  /** The administrator's connections, closed with the cluster. */
  public Masters connect() {
    Masters masters = Masters.connect(Profile.load(path()));
    clients.add(masters);
    return masters;
  }

  /** Starts {@code quarry} against this cluster. Arguments are turned into strings. */
  public Command spawn(Object... arguments) {
    return command(Stream.concat(Stream.of(Command.LAUNCHER), Stream.of(arguments)));
  }

  /** Runs {@code quarry} against this cluster, however it ends. */
  public Result run(Object... arguments) {
    return spawn(arguments).await();
  }

  /** Runs {@code quarry} against this cluster, and checks that it succeeds. */
  public Result ok(Object... arguments) {
    return run(arguments).succeeds();
  }

  /** Runs a bash script in the scratch folder, with {@code quarry} on its path. */
  public Result shell(String script) {
    String prelude = "cd \"$1\"; PATH=$2:$PATH; ";
    return command(
            Stream.of(
                "bash",
                "-o",
                "pipefail",
                "-c",
                prelude + script,
                "-",
                scratch,
                Command.LAUNCHER.getParent()))
        .await();
  }

  /** Starts the nodes that are down, and returns once the cluster takes writes. */
  public Result startNodes(String... options) {
    return ok(Stream.concat(Stream.of("cluster", "start"), Stream.of(options)).toArray());
  }

  public List<String> nodes() {
    return Futures.await(Futures.supply(Runnable::run, folder::layout)).nodes().stream()
        .map(NodeSpec::name)
        .toList();
  }

  /** Waits until a master leads, and returns its name. */
  public String leader() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .until(
            () ->
                run("cluster", "status", "--json")
                    .json()
                    .getAsJsonObject()
                    .getAsJsonArray("nodes")
                    .asList()
                    .stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(node -> node.get("leader").getAsBoolean())
                    .map(node -> node.get("name").getAsString())
                    .toList(),
            leaders -> leaders.size() == 1)
        .get(0);
  }

  public Optional<ProcessHandle> process(String node) {
    try {
      return folder.node(node).process();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends the nodes {@code kill -9}, and waits until they are gone. */
  public void kill(String... nodes) {
    List.of(nodes).forEach(node -> process(node).ifPresent(ProcessHandle::destroyForcibly));
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> Stream.of(nodes).allMatch(node -> process(node).isEmpty()));
  }

  public void killAll() {
    kill(nodes().toArray(String[]::new));
  }

  /** Freezes a node, as a long garbage collection or a stalled machine would. */
  public void pause(String node) {
    signal("STOP", node);
  }

  public void resume(String node) {
    signal("CONT", node);
  }

  /** Deletes the data of a node that is down, as if its disk had been replaced. */
  public void wipe(String node) {
    command(Stream.of("rm", "-r", data(node))).await().succeeds();
  }

  @Override
  public synchronized void close() {
    if (Files.exists(scratch)) {
      clients.forEach(Masters::close);
      if (folder.exists()) {
        List<ProcessHandle> children =
            nodes().stream()
                .flatMap(node -> process(node).stream())
                .flatMap(ProcessHandle::descendants)
                .toList();
        nodes().forEach(node -> process(node).ifPresent(ProcessHandle::destroyForcibly));
        children.forEach(ProcessHandle::destroyForcibly);
      }
      command(Stream.of("rm", "-rf", scratch)).await();
    }
  }

  private void signal(String name, String node) {
    shell("kill -" + name + " " + process(node).orElseThrow().pid()).succeeds();
  }

  private Command command(Stream<?> words) {
    return new Command(
        Map.of("QUARRY_CLUSTER", path().toString()), words.map(String::valueOf).toList());
  }
}
