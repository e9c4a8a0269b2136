package dev.quarry.bench.driver;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The work that every lock service is given. Each client has a connection and a session of its own.
 */
public final class LockWorkloads {
  public static final String FIGURE = "rate";

  private static final int CLIENTS = 16;
  private static final int VALUE_BYTES = 100;
  private static final Duration ROUND = Duration.ofSeconds(2);

  /** One client of a lock service. */
  public interface Client {
    void create(String path, byte[] value) throws Exception;

    void write(String path, byte[] value) throws Exception;

    /** Linearizable, and not from a cache. */
    byte[] read(String path) throws Exception;

    void whileLocked(String path, Driver.Action work) throws Exception;
  }

  private final String name;
  private final List<? extends Client> clients;

  private LockWorkloads(String name, List<? extends Client> clients) {
    this.name = name;
    this.clients = clients;
  }

  public static void run(String name, IntFunction<Client> connect) throws Exception {
    int count = name.equals("lock-alone") ? 1 : CLIENTS;
    LockWorkloads workloads =
        new LockWorkloads(name, IntStream.range(0, count).mapToObj(connect).toList());
    for (int client = 0; client < count; client++) {
      workloads.clients.get(client).create(workloads.path(client), value(client));
    }
    Driver.rounds((round, samples) -> samples.accept(FIGURE, workloads.round().perSecond()));
  }

  private Load.Result round() throws Exception {
    return switch (name) {
      case "lock-writes" -> writes();
      case "lock-reads" -> load((client, index) -> checkValue(client, client));
      case "lock-alone", "lock-own" ->
          load((client, index) -> clients.get(client).whileLocked(path(client), () -> {}));
      case "lock-contended" -> contended();
      default -> throw new IllegalArgumentException("unknown workload " + name);
    };
  }

  private Load.Result writes() throws Exception {
    Load.Result result =
        load((client, index) -> clients.get(client).write(path(client), value(index)));
    for (int client = 0; client < clients.size(); client++) {
      checkValue(client, result.calls().get(client) - 1);
    }
    return result;
  }

  private Load.Result contended() throws Exception {
    AtomicBoolean held = new AtomicBoolean();
    Driver.Action alone =
        () -> {
          Driver.check(!held.getAndSet(true), "two clients held one lock");
          held.set(false);
        };
    return load((client, index) -> clients.get(client).whileLocked(path(0), alone));
  }

  private Load.Result load(Load.Operation operation) throws Exception {
    return Load.during(Driver.scaled(ROUND), clients.size(), operation);
  }

  private void checkValue(int client, int expected) throws Exception {
    Driver.check(
        Arrays.equals(clients.get(client).read(path(client)), value(expected)),
        "a file is not as it was written");
  }

  private String path(int client) {
    return "/" + name + "-" + client;
  }

  private static byte[] value(int number) {
    return ByteBuffer.allocate(VALUE_BYTES).putInt(number).array();
  }
}
