package dev.quarry.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.rpc.Masters;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A command that does something. Annotate it with picocli's {@code @Command}, giving a name, a
 * description, and examples as the footer.
 *
 * <p>Whatever {@link #run} throws is shown as one short line, and the exit status is 1.
 */
public abstract class Subcommand {
  /** Ends the protection of {@link #onInterrupt}. */
  public interface Guard extends AutoCloseable {
    @Override
    void close();
  }

  private @Nullable Invocation invocation;

  /** Does the work. To end with another status than 0 or 1, throw {@link Exit}. */
  protected abstract void run() throws IOException;

  /** Standard output. It is flushed when the command ends. */
  protected final Output out() {
    return invocation().out;
  }

  /** The cluster's folder or client profile that the user chose. */
  protected final Path cluster() {
    return invocation().cluster();
  }

  /** The chosen cluster's masters. The connections are closed when the command ends. */
  protected final Masters masters() {
    return invocation().masters();
  }

  protected final boolean verbose() {
    return invocation().verbose;
  }

  /**
   * Runs the clean-up, on another thread, if Ctrl-C or a termination signal comes before the guard
   * is closed or the command ends. The process waits for it.
   */
  protected final Guard onInterrupt(Runnable cleanUp) {
    return invocation().onInterrupt(cleanUp);
  }

  final void runIn(Invocation current) throws IOException {
    invocation = current;
    run();
  }

  private Invocation invocation() {
    return requireNonNull(invocation);
  }
}
