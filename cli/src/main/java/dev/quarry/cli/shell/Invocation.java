package dev.quarry.cli.shell;

import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** One run of the {@code quarry} command: its shared options, and what it has opened. */
final class Invocation implements AutoCloseable {
  final Output out;
  @Nullable Path cluster;
  boolean verbose;

  private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
  private final Thread interruptHook = new Thread(this::cleanUp, "interrupt");
  private volatile boolean interrupted;
  private @Nullable Masters masters;

  Invocation(Output out) {
    this.out = out;
    Runtime.getRuntime().addShutdownHook(interruptHook);
  }

  Path cluster() {
    return cluster == null ? Profile.defaultLocation() : cluster;
  }

  synchronized Masters masters() {
    if (masters == null) {
      masters = Masters.connect(Profile.load(cluster()));
    }
    return masters;
  }

  Subcommand.Guard onInterrupt(Runnable cleanUp) {
    cleanUps.push(cleanUp);
    return () -> cleanUps.remove(cleanUp);
  }

  /** Whether the process is ending on a signal, so that failures are only its consequences. */
  boolean isInterrupted() {
    return interrupted;
  }

  @Override
  public synchronized void close() {
    // A clean-up that has begun still needs the connections.
    if (!interrupted) {
      cleanUps.clear();
      if (masters != null) {
        masters.close();
      }
    }
  }

  private void cleanUp() {
    interrupted = true;
    for (Runnable cleanUp : List.copyOf(cleanUps)) {
      try {
        cleanUp.run();
      } catch (RuntimeException e) {
        Messages.error(QuarryException.from(e).getMessage());
      }
    }
  }
}
