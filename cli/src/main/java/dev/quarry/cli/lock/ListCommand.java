package dev.quarry.cli.lock;

import com.google.common.collect.ImmutableMap;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.lock.Entry;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.wire.LockPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ls",
    description = "List small files and locks, one full path a line.",
    footer = "  quarry lock ls -l /cron")
final class ListCommand extends ReportingCommand {
  @Parameters(arity = "0..1", paramLabel = "PATH", description = "A folder or a file. Default: /.")
  private String path = LockPaths.ROOT;

  @Option(names = "-l", description = "Show modes, owners, generations and who holds each lock.")
  private boolean detailed;

  @Option(names = "-R", description = "List the folders inside too.")
  private boolean recursive;

  @Override
  protected void run() {
    List<Entry> entries;
    try (LockClient client = new LockClient(masters())) {
      Entry top = client.stat(path);
      entries = top.folder() ? below(client, top).toList() : List.of(top);
    }
    if (json) {
      out().json(entries.stream().map(ListCommand::toJson).toList());
    } else if (detailed) {
      TextTable table =
          new TextTable("TYPE", "MODE", "OWNER", "GROUP", "SIZE", "GENERATION", "LOCK", "PATH")
              .alignRight(4, 5);
      entries.forEach(
          entry ->
              table.row(
                  type(entry),
                  mode(entry),
                  entry.owner(),
                  entry.group(),
                  entry.size(),
                  entry.generation(),
                  lock(entry),
                  entry.path()));
      table.print(out());
    } else {
      entries.forEach(entry -> out().line(entry.path()));
    }
  }

  private Stream<Entry> below(LockClient client, Entry folder) {
    return client.list(folder.path()).stream()
        .flatMap(
            entry ->
                recursive && entry.folder()
                    ? Stream.concat(Stream.of(entry), below(client, entry))
                    : Stream.of(entry));
  }

  private static Map<String, Object> toJson(Entry entry) {
    return ImmutableMap.of(
        "path",
        entry.path(),
        "type",
        type(entry),
        "mode",
        mode(entry),
        "owner",
        entry.owner(),
        "group",
        entry.group(),
        "size",
        entry.size(),
        "generation",
        entry.generation(),
        "modified",
        entry.modified().toString(),
        "holders",
        entry.holders(),
        "waiters",
        entry.waiters());
  }

  private static String type(Entry entry) {
    return entry.folder() ? "folder" : entry.ephemeral() ? "ephemeral" : "file";
  }

  private static String mode(Entry entry) {
    return String.format(Locale.ROOT, "%03o", entry.mode());
  }

  private static String lock(Entry entry) {
    List<String> parts = new ArrayList<>();
    entry
        .holders()
        .forEach(
            holder ->
                parts.add(
                    ((holder.shared() ? "shared #" : "held #")
                            + holder.sequencer()
                            + " "
                            + holder.label())
                        .strip()));
    if (entry.waiters() > 0) {
      parts.add(entry.waiters() + " waiting");
    }
    return parts.isEmpty() ? "-" : String.join(", ", parts);
  }
}
