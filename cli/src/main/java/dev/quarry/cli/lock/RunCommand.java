package dev.quarry.cli.lock;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Installation;
import dev.quarry.cli.shell.Subcommand;
import dev.quarry.common.Futures;
import dev.quarry.common.settings.Units;
import dev.quarry.lock.Lock;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.LockOptions;
import dev.quarry.lock.Session;
import dev.quarry.lock.SessionOptions;
import dev.quarry.lock.SessionState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = {
      "Run a command while holding a lock, and end with the command's status.",
      "The command finds the lock's path in $QUARRY_LOCK and its fencing number in $QUARRY_SEQUENCER. It is frozen while the lock is in doubt, and stopped if the lock is lost."
    },
    footer = {
      "  quarry lock run /cron/backup --timeout 0s -- ./backup.sh",
      "  quarry lock run /data/index --shared -- ./query.sh"
    })
final class RunCommand extends Subcommand {
  static final String LOCK_VARIABLE = "QUARRY_LOCK";
  static final String SEQUENCER_VARIABLE = "QUARRY_SEQUENCER";

  private static final int TIMED_OUT = 75;

  @Parameters(index = "0", paramLabel = "PATH", description = "The lock. It is created if need be.")
  private String path = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments, after --.")
  private List<String> command = new ArrayList<>();

  @Option(names = "--shared", description = "Share the lock with others who pass --shared.")
  private boolean shared;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Give up with status 75 after waiting this long. Default: never.")
  private @Nullable Duration timeout;

  @Option(
      names = "--lease",
      paramLabel = "TIME",
      description = "How long the lock outlives a silent holder. Default: lock.lease.")
  private @Nullable Duration lease;

  @Option(
      names = "--lock-delay",
      paramLabel = "TIME",
      description = "How long it then stays unavailable. Default: lock.delay.")
  private @Nullable Duration delay;

  @Override
  protected void run() throws IOException {
    try (LockClient client = new LockClient(masters());
        Child child = new Child()) {
      Session session = client.openSession(new SessionOptions(lease, false));
      onInterrupt(
          () -> {
            child.stop();
            session.close();
          });
      int status = supervise(child, session, acquire(session));
      if (status != Exit.DONE) {
        throw new Exit(status, "");
      }
    }
  }

  private Lock acquire(Session session) throws IOException {
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    LockOptions options =
        new LockOptions(shared, ProcessHandle.current().pid() + "@" + host, delay);
    if (timeout == null) {
      return session.lock(path, options);
    }
    String gaveUp =
        path
            + " is still locked after "
            + Units.formatDuration(timeout)
            + "; 'quarry lock ls -l' shows by whom";
    return session.tryLock(path, options, timeout).orElseThrow(() -> new Exit(TIMED_OUT, gaveUp));
  }

  private int supervise(Child child, Session session, Lock lock) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    Installation.restoreLocale(builder.environment());
    builder.environment().put("QUARRY_CLUSTER", cluster().toAbsolutePath().toString());
    builder.environment().put(LOCK_VARIABLE, lock.sequencer().path());
    builder.environment().put(SEQUENCER_VARIABLE, Long.toString(lock.sequencer().number()));
    CompletableFuture<Process> exited = child.start(builder).onExit();
    CompletableFuture<SessionState> lost = new CompletableFuture<>();
    session.onStateChange(
        state -> {
          switch (state) {
            case SAFE -> child.thaw();
            case JEOPARDY -> child.freeze();
            case ENDED -> lost.complete(state);
          }
        });
    Futures.await(CompletableFuture.anyOf(exited, lost));
    if (!exited.isDone()) {
      child.stop();
      throw new Exit(Exit.FAILED, "the lock " + path + " was lost, so the command was stopped");
    }
    int status = exited.join().exitValue();
    if (!lock.isHeld()) {
      lock.close(); // Waits for a master's word on whether the session has survived.
      if (session.state() == SessionState.ENDED) {
        throw new Exit(
            Exit.FAILED,
            "the lock "
                + path
                + " was lost, perhaps before the command ended with status "
                + status);
      }
    }
    return status;
  }
}
