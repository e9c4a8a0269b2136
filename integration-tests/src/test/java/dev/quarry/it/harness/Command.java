package dev.quarry.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.quarry.common.Futures;
import dev.quarry.common.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * A command that is running. Its output is collected, and its input is open until it is awaited.
 */
public final class Command {
  /** The root of the checkout. */
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  public static final Path LAUNCHER = ROOT.resolve("scripts/quarry");

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Executor READERS = Executors.newCachedThreadPool(Threads.factory("output"));

  private final List<String> words;
  private final Process process;
  private final CompletableFuture<byte[]> out;
  private final CompletableFuture<byte[]> err;

  /** Starts any program, in an environment in which the launcher runs what Maven has just built. */
  public Command(Map<String, String> environment, List<String> words) {
    this.words = words;
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().put("QUARRY_HOME", ROOT.resolve("cli/target/quarry").toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    // Test clusters live for seconds, too short for the optimising compiler to pay its way.
    builder.environment().put("QUARRY_NODE_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out = Futures.supply(READERS, process.getInputStream()::readAllBytes);
    err = Futures.supply(READERS, process.getErrorStream()::readAllBytes);
  }

  public Process process() {
    return process;
  }

  /** Writes to the command's standard input. */
  public Command feed(byte[] input) {
    try {
      process.getOutputStream().write(input);
      process.getOutputStream().flush();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Does what Ctrl-C does. It sends TERM, since a background shell's children ignore INT. */
  public Command interrupt() {
    process.toHandle().destroy();
    return this;
  }

  /** Closes the command's input and waits for its end. */
  public Result await() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!Uninterruptibles.awaitUninterruptibly(exited(), PATIENCE)) {
      process.toHandle().destroyForcibly();
      throw new AssertionError(words + " did not end; it said: " + new String(err.join(), UTF_8));
    }
    return new Result(words, process.exitValue(), out.join(), new String(err.join(), UTF_8));
  }

  private CountDownLatch exited() {
    CountDownLatch exited = new CountDownLatch(1);
    process.onExit().thenRun(exited::countDown);
    return exited;
  }
}
