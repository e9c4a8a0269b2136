package dev.quarry.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.common.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A running program. Each way of waiting for it fails unless it succeeds in time. */
public final class Program implements Closeable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final int ERROR_CHARS = 3000;

  /** Makes something of a program's standard output. */
  public interface OutputReader<T> {
    T read(InputStream output) throws IOException;
  }

  private final Process process;
  private final Path errors;
  private final String command;

  Program(ProcessBuilder builder, Path errors) throws IOException {
    this.errors = errors;
    this.command =
        builder.command().stream()
            .map(word -> word.length() > 100 ? "..." : word)
            .collect(Collectors.joining(" "));
    this.process = builder.redirectError(errors.toFile()).start();
    process.getOutputStream().close();
  }

  /** Waits for the end, and returns the lines of output. */
  public List<String> finish() throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    finish(lines::add);
    return lines;
  }

  /** Passes on each line of output as it comes. */
  public void finish(Consumer<String> lines) throws IOException, InterruptedException {
    read(
        output -> {
          process.inputReader(UTF_8).lines().forEach(lines);
          return true;
        });
  }

  public <T> T read(OutputReader<T> reader) throws IOException, InterruptedException {
    CompletableFuture<?> watchdog = watchdog();
    T result = reader.read(process.getInputStream());
    int status = process.waitFor();
    if (!watchdog.cancel(false)) {
      throw failure("took too long");
    } else if (status != 0) {
      throw failure("ended with status " + status);
    }
    return result;
  }

  /** Waits until a program that goes on running has printed "ready". */
  public Program awaitReady() throws IOException {
    CompletableFuture<?> watchdog = watchdog();
    boolean ready = process.inputReader(UTF_8).lines().anyMatch("ready"::equals);
    watchdog.cancel(false);
    if (!ready) {
      throw failure("did not start");
    }
    return this;
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  @Override
  public void close() {
    Processes.killTree(process.toHandle());
  }

  private CompletableFuture<?> watchdog() {
    CompletableFuture<Duration> alarm = Futures.after(PATIENCE);
    alarm.thenRun(this::close);
    return alarm;
  }

  private IOException failure(String what) throws IOException {
    String printed = new String(Files.readAllBytes(errors), UTF_8).strip();
    String start = printed.substring(0, Math.min(printed.length(), ERROR_CHARS));
    return new IOException(command + " " + what + ": " + start);
  }
}
