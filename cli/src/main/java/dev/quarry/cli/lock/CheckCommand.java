package dev.quarry.cli.lock;

import com.google.common.collect.ImmutableMap;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.Sequencer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "End with status 0 if a lock is still held under a sequencer, and otherwise 1.",
    footer = {
      "  quarry lock check /cron/backup 1742",
      "  quarry lock run /cron/backup -- quarry lock check"
    })
final class CheckCommand extends ReportingCommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "PATH",
      description = "Default: $QUARRY_LOCK.")
  private @Nullable String path;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SEQUENCER",
      description = "Default: $QUARRY_SEQUENCER.")
  private @Nullable Long number;

  @Override
  protected void run() {
    Sequencer sequencer = ConditionOptions.sequencer(path, number);
    try (LockClient client = new LockClient(masters())) {
      boolean held = client.isHeld(sequencer);
      if (json) {
        out()
            .json(
                ImmutableMap.of(
                    "path", sequencer.path(), "sequencer", sequencer.number(), "held", held));
      }
      if (!held) {
        throw new Exit(
            Exit.FAILED, sequencer.path() + " is not held under sequencer " + sequencer.number());
      }
    }
  }
}
