package dev.quarry.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.folder.Layout;
import dev.quarry.cli.folder.NodeFolder;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.cli.node.Node;
import dev.quarry.cli.node.Roles;
import dev.quarry.cli.shell.Installation;
import dev.quarry.cli.shell.Messages;
import dev.quarry.common.Backoff;
import dev.quarry.common.DurableFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.Identity;
import dev.quarry.common.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Starts and stops the nodes of a cluster on this machine, each as a process of its own. */
public final class LocalCluster {
  private static final Duration START_PATIENCE = Duration.ofMinutes(3);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(15);

  private final ClusterFolder folder;

  public LocalCluster(Path root) {
    this.folder = new ClusterFolder(root);
  }

  /**
   * Creates or grows the cluster, starts the nodes that are down, and waits until it takes writes.
   * If one cannot start, the others are left running.
   *
   * @return the names of the nodes that were started
   */
  @SuppressWarnings("try") // The lock is only held.
  public List<String> start(Shape shape) throws IOException {
    try (Closeable lock = folder.lock()) {
      Layout layout = prepare(shape);
      Map<String, BooleanSupplier> started = new LinkedHashMap<>();
      for (NodeSpec node : layout.nodes()) {
        if (!isRunning(node)) {
          started.put(node.name(), launch(node)::isAlive);
        }
      }
      awaitReady(layout, started);
      return List.copyOf(started.keySet());
    }
  }

  /** Creates a cluster whose nodes all run in this process, and end with it. */
  @SuppressWarnings("try") // The lock is only held.
  public void startInThisProcess(Shape shape) throws IOException {
    try (Closeable lock = folder.lock()) {
      Layout layout = prepare(shape);
      for (NodeSpec node : layout.nodes()) {
        Node.start(folder, node.name());
      }
      awaitReady(
          layout, Maps.toMap(Lists.transform(layout.nodes(), NodeSpec::name), name -> () -> true));
    }
  }

  /** Stops the workers and then the masters, by force if they linger. Returns how many ran. */
  @SuppressWarnings("try") // The lock is only held.
  public int stop() throws IOException {
    Layout layout = folder.layout();
    try (Closeable lock = folder.lock()) {
      return stop(layout.withRole(NodeSpec.Role.WORKER))
          + stop(layout.withRole(NodeSpec.Role.MASTER));
    }
  }

  /** Changes settings, for nodes that start from now on. Needs the folder's lock. */
  void configure(Map<String, String> set, Set<String> unset) throws IOException {
    Settings before = folder.settings();
    Map<String, String> values = new HashMap<>(before.values());
    values.keySet().removeAll(unset);
    values.putAll(set);
    Settings after = new Settings(values);
    if (!values.isEmpty()) {
      after.check(Roles.settings());
    }
    if (!after.equals(before)) {
      folder.saveSettings(after);
      if (anyRunning(folder.layout().nodes())) {
        Messages.note("Nodes that are running keep their old settings until they restart.");
      }
    }
  }

  private Layout prepare(Shape shape) throws IOException {
    Layout layout = arrange(shape);
    configure(shape.settings(), Set.of());
    return layout;
  }

  private Layout arrange(Shape shape) throws IOException {
    if (!folder.exists()) {
      return folder.create(shape.grow(List.of()));
    }
    Layout layout = folder.layout();
    if (!layout.complete()) {
      return folder.create(shape.grow(layout.nodes()));
    }
    Layout grown = new Layout(layout.id(), shape.grow(layout.nodes()), true);
    if (!grown.masterAddresses().equals(layout.masterAddresses()) && anyRunning(layout.nodes())) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED,
          "masters can be added only to a stopped cluster; run 'quarry cluster stop' first");
    }
    return grown.equals(layout) ? layout : folder.update(grown);
  }

  private Process launch(NodeSpec node) throws IOException {
    NodeFolder own = folder.node(node.name());
    DurableFiles.createFolders(own.logs());
    // In a session of its own, where the terminal's Ctrl-C and hang-up do not reach it.
    ProcessBuilder process =
        new ProcessBuilder(
                "setsid",
                Installation.launcher().toString(),
                "node",
                "run",
                node.name(),
                "--cluster",
                folder.root().toString())
            .directory(own.root().toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectOutput(own.console().toFile())
            .redirectErrorStream(true);
    Installation.restoreLocale(process.environment());
    process.environment().put("QUARRY_HOME", Installation.home().toString());
    return process.start();
  }

  /** Takes the nodes that were started, each with the test of whether it is still alive. */
  private void awaitReady(Layout layout, Map<String, BooleanSupplier> started) throws IOException {
    Backoff backoff = new Backoff(START_PATIENCE);
    try (Transport transport = new Transport(folder.key().issue(Identity.admin()))) {
      Readiness readiness = new Readiness(transport, layout, started.keySet());
      Optional<String> obstacle = readiness.obstacle();
      while (obstacle.isPresent()) {
        for (Map.Entry<String, BooleanSupplier> node : started.entrySet()) {
          if (!node.getValue().getAsBoolean()) {
            throw failedToStart(node.getKey());
          }
        }
        backoff.pause(
            new QuarryException(
                ErrorCode.TIMEOUT,
                "the cluster did not become ready: %s; see the logs under %s"
                    .formatted(obstacle.get(), folder.root().resolve("nodes"))));
        obstacle = readiness.obstacle();
      }
    }
  }

  private QuarryException failedToStart(String node) throws IOException {
    Path console = folder.node(node).console();
    String reason =
        new String(Files.readAllBytes(console), UTF_8)
            .lines()
            .filter(line -> line.startsWith(Messages.ERROR_PREFIX))
            .map(line -> line.substring(Messages.ERROR_PREFIX.length()))
            .findFirst()
            .orElse("see " + console);
    return new QuarryException(ErrorCode.PRECONDITION_FAILED, node + " did not start: " + reason);
  }

  private int stop(List<NodeSpec> nodes) throws IOException {
    List<ProcessHandle> running = processes(nodes);
    running.forEach(ProcessHandle::destroy);
    try {
      awaitStopped(nodes);
    } catch (QuarryException lingering) {
      processes(nodes).forEach(ProcessHandle::destroyForcibly);
      awaitStopped(nodes);
    }
    return running.size();
  }

  private void awaitStopped(List<NodeSpec> nodes) throws IOException {
    Backoff backoff = new Backoff(STOP_PATIENCE);
    while (anyRunning(nodes)) {
      backoff.pause(new QuarryException(ErrorCode.TIMEOUT, "a node does not end, even if killed"));
    }
  }

  private boolean isRunning(NodeSpec node) throws IOException {
    return anyRunning(List.of(node));
  }

  private boolean anyRunning(List<NodeSpec> nodes) throws IOException {
    return !processes(nodes).isEmpty();
  }

  private List<ProcessHandle> processes(List<NodeSpec> nodes) throws IOException {
    List<ProcessHandle> running = new ArrayList<>();
    for (NodeSpec node : nodes) {
      folder.node(node.name()).process().ifPresent(running::add);
    }
    return running;
  }
}
