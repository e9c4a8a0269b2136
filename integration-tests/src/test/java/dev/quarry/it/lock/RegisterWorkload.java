package dev.quarry.it.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.Futures;
import dev.quarry.lock.Contents;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.Session;
import dev.quarry.lock.SessionOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Clients that read, write and compare-and-set one file in rounds, each of which is checked. */
final class RegisterWorkload implements AutoCloseable {
  private static final int CALLS_PER_ROUND = 5;

  private final String path;
  private final List<LockClient> clients;
  private final List<Session> sessions = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong lastValue = new AtomicLong();
  private final AtomicInteger rounds = new AtomicInteger();
  private final Queue<Long> generations = new ConcurrentLinkedQueue<>();
  private final AtomicInteger swaps = new AtomicInteger();
  private final CompletableFuture<Boolean> running;
  private volatile boolean stopping;

  /** Every second client reads through a cache. */
  RegisterWorkload(String path, List<LockClient> clients) {
    this.path = path;
    this.clients = clients;
    generations.add(clients.get(0).write(path, bytes(0)));
    for (LockClient client : clients) {
      sessions.add(
          client.openSession(new SessionOptions(Duration.ofSeconds(8), sessions.size() % 2 == 1)));
    }
    running = Futures.supply(threads, this::run);
  }

  void awaitMoreRounds(int more) {
    int wanted = rounds.get() + more;
    await().atMost(Duration.ofMinutes(1)).until(() -> running.isDone() || rounds.get() >= wanted);
    running.getNow(true);
  }

  int successfulSwaps() {
    return swaps.get();
  }

  /** Ends the last round, and returns the generations of all acknowledged writes in order. */
  List<Long> finish() {
    stopping = true;
    running.join();
    return generations.stream().sorted().toList();
  }

  @Override
  public void close() {
    stopping = true;
    threads.shutdownNow();
    clients.forEach(LockClient::close);
  }

  private boolean run() {
    for (long value = 0; !stopping; rounds.incrementAndGet()) {
      History history = new History(clients.size(), value);
      Futures.await(
          Futures.all(
              IntStream.range(0, clients.size())
                  .mapToObj(client -> Futures.supply(threads, () -> play(history, client)))
                  .toList()));
      value = history.record(0, () -> number(clients.get(0).read(path).orElseThrow()), "read");
      assertThat(history.isLinearizable()).as("%s", history).isTrue();
    }
    return true;
  }

  /** No value is written twice, so comparing generations is comparing values. */
  private boolean play(History history, int index) {
    Random random = new Random(31L * rounds.get() + index);
    LockClient client = clients.get(index);
    AtomicReference<Contents> seen = new AtomicReference<>();
    for (int i = 0; i < CALLS_PER_ROUND; i++) {
      long next = lastValue.incrementAndGet();
      Contents last = seen.get();
      int choice = last == null ? 0 : random.nextInt(4);
      if (choice < 2) {
        history.record(
            index,
            () -> {
              seen.set(sessions.get(index).read(path).orElseThrow());
              return number(seen.get());
            },
            "read");
      } else if (choice == 2) {
        history.record(
            index, () -> generations.add(client.write(path, bytes(next))), "write", next);
      } else {
        history.record(index, () -> swap(client, last, next), "compareAndSet", number(last), next);
      }
    }
    return true;
  }

  private boolean swap(LockClient client, Contents expected, long next) {
    OptionalLong generation = client.compareAndSet(path, expected.generation(), bytes(next));
    if (generation.isPresent()) {
      generations.add(generation.getAsLong());
      swaps.incrementAndGet();
    }
    return generation.isPresent();
  }

  private static byte[] bytes(long value) {
    return Long.toString(value).getBytes(UTF_8);
  }

  private static long number(Contents contents) {
    return Long.parseLong(contents.text());
  }
}
