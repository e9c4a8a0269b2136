package dev.quarry.cli.lock;

import com.google.common.collect.ImmutableMap;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.lock.Change;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.Session;
import dev.quarry.lock.Watch;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    description = "Print each change to a path, or to the entries directly in it, until Ctrl-C.",
    footer = {"  quarry lock watch /config", "  quarry lock watch /config/primary --count 1"})
final class WatchCommand extends ReportingCommand {
  @Parameters(paramLabel = "PATH", description = "A file or folder, which need not exist yet.")
  private String path = "";

  @Option(names = "--count", paramLabel = "N", description = "End after this many changes.")
  private long count = Long.MAX_VALUE;

  @Override
  protected void run() {
    try (LockClient client = new LockClient(masters())) {
      Session session = client.openSession();
      onInterrupt(session::close);
      Watch watch = session.watch(path);
      Messages.note("Watching " + path);
      for (long seen = 0; seen < count; seen++) {
        Change change = watch.next();
        String kind = change.kind().name().toLowerCase(Locale.ROOT);
        if (json) {
          out()
              .json(
                  ImmutableMap.of(
                      "revision", change.revision(), "change", kind, "path", change.path()));
        } else {
          out().line(change.revision() + " " + kind + " " + change.path());
        }
        out().flush();
      }
    }
  }
}
