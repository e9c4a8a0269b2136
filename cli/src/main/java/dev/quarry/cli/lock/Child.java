package dev.quarry.cli.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.common.Futures;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command that runs under a lock, with all that it starts. A small shell stands guard over it,
 * because Java can neither freeze a process nor act once it has itself been killed.
 */
final class Child implements AutoCloseable {
  private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(2);

  /** Reads a process id and then signals to send. Input that ends before DONE means kill -9. */
  private static final String GUARD =
      """
      trap '' HUP INT QUIT TERM
      tree() {
        echo "$1"
        for child in $(cat /proc/"$1"/task/*/children); do tree "$child"; done
      }
      read -r command || exit
      while read -r signal; do
        [ "$signal" = DONE ] && exit
        kill -s "$signal" $(tree "$command")
      done
      kill -s KILL $(tree "$command")
      """;

  private @Nullable PrintStream guard;
  private @Nullable Process process;
  private boolean frozen;
  private boolean stopped;

  synchronized Process start(ProcessBuilder command) throws IOException {
    if (stopped) {
      throw new CancellationException();
    }
    Process shell =
        new ProcessBuilder("/bin/sh", "-c", GUARD)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    guard = new PrintStream(shell.getOutputStream(), true, UTF_8);
    process = command.start();
    guard.println(process.pid());
    return process;
  }

  synchronized void freeze() {
    frozen = true;
    signal("STOP");
  }

  synchronized void thaw() {
    if (frozen) {
      frozen = false;
      signal("CONT");
    }
  }

  /** Asks all of the processes to end, and kills those that do not. */
  synchronized void stop() {
    stopped = true;
    if (process != null && process.isAlive()) {
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(ProcessHandle::destroy);
      thaw();
      Futures.awaitEnd(
          Futures.all(all.stream().map(ProcessHandle::onExit).toList()), TIME_TO_CLEAN_UP);
      all.stream()
          .flatMap(survivor -> Stream.concat(Stream.of(survivor), survivor.descendants()))
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Stops the command if it still runs, and sends the guard home. */
  @Override
  public synchronized void close() {
    stop();
    if (guard != null) {
      if (process != null) {
        guard.println("DONE");
      }
      guard.close();
    }
  }

  private void signal(String name) {
    if (guard != null && process != null && process.isAlive()) {
      guard.println(name);
    }
  }
}
