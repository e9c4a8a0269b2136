package dev.quarry.cli.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.Subcommand;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.lock.Condition;
import dev.quarry.lock.Contents;
import dev.quarry.lock.Entry;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockPaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read and change one small file. */
final class FileCommands {
  private FileCommands() {}

  @Command(
      name = "cat",
      description = "Print a small file; with --json, its generation too.",
      footer = "  quarry lock cat /config/primary")
  static final class Cat extends ReportingCommand {
    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Override
    protected void run() throws IOException {
      try (LockClient client = new LockClient(masters())) {
        Contents file =
            client
                .read(path)
                .orElseThrow(
                    () -> new QuarryException(ErrorCode.NOT_FOUND, path + ": no such file"));
        if (!json) {
          file.bytes().writeTo(out());
          return;
        }
        boolean text = file.bytes().isValidUtf8();
        out()
            .json(
                ImmutableMap.of(
                    "path",
                    path,
                    "generation",
                    file.generation(),
                    text ? "value" : "valueBase64",
                    text
                        ? file.text()
                        : Base64.getEncoder().encodeToString(file.bytes().toByteArray())));
      }
    }
  }

  @Command(
      name = "write",
      description = "Write a whole file of up to 256KB, and make its folders.",
      footer = {
        "  quarry lock write /config/primary db-1",
        "  quarry lock write /config/app --if-generation 1742 <app.conf"
      })
  static final class Write extends ReportingCommand {
    @Parameters(index = "0", paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "VALUE",
        description = "The content. Default, or -: standard input.")
    private String value = "-";

    @Option(names = "--force", description = "Replace the file if it exists.")
    private boolean force;

    @Mixin private ConditionOptions conditions = new ConditionOptions();

    @Override
    protected void run() throws IOException {
      boolean mayReplace = force || conditions.namesGeneration();
      Condition condition =
          conditions.condition().and(mayReplace ? Condition.ALWAYS : Condition.ABSENT);
      // One byte too many is enough for a refusal, however long the input is.
      byte[] content =
          value.equals("-")
              ? System.in.readNBytes(LockLimits.FILE_BYTES + 1)
              : value.getBytes(UTF_8);
      try (LockClient client = new LockClient(masters())) {
        long generation = client.write(path, content, condition);
        if (json) {
          out().json(ImmutableMap.of("path", path, "generation", generation));
        }
      } catch (QuarryException e) {
        throw e.code() == ErrorCode.ALREADY_EXISTS && !mayReplace
            ? new Exit(Exit.FAILED, e.getMessage() + "; --force replaces it")
            : e;
      }
    }
  }

  @Command(
      name = "rm",
      description = "Delete files or empty folders, for good. A lock in use is refused.",
      footer = "  quarry lock rm -r /config")
  static final class Remove extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "What to delete.")
    private List<String> paths = new ArrayList<>();

    @Option(
        names = {"-r", "--recursive"},
        description = "Delete what is in a folder first, one entry at a time.")
    private boolean recursive;

    @Mixin private ConditionOptions conditions = new ConditionOptions();

    @Override
    protected void run() {
      if (recursive && conditions.namesGeneration()) {
        throw Exit.usage("--if-generation is about one file, and cannot go with -r");
      }
      if (paths.stream().map(LockPaths::normalize).anyMatch(LockPaths.ROOT::equals)) {
        throw Exit.usage("the root cannot be deleted");
      }
      Condition condition = conditions.condition();
      try (LockClient client = new LockClient(masters())) {
        paths.forEach(path -> remove(client, client.stat(path), condition));
      }
    }

    private void remove(LockClient client, Entry entry, Condition condition) {
      if (recursive && entry.folder()) {
        client.list(entry.path()).forEach(child -> remove(client, child, condition));
      }
      client.delete(entry.path(), condition);
    }
  }

  @Command(
      name = "mkdir",
      description = "Make a folder, and those above it.",
      footer = "  quarry lock mkdir /team")
  static final class Mkdir extends Subcommand {
    @Parameters(paramLabel = "PATH", description = "The folder.")
    private String path = "";

    @Override
    protected void run() {
      try (LockClient client = new LockClient(masters())) {
        client.mkdirs(path);
      }
    }
  }

  @Command(
      name = "chmod",
      description = "Set who may read, and who may write and lock.",
      footer = "  quarry lock chmod 660 /team /team/deploy --group research")
  static final class Chmod extends Subcommand {
    @Parameters(
        index = "0",
        paramLabel = "MODE",
        description = "Octal digits for owner, group and others: 4 reads, 2 writes.")
    private String mode = "";

    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "PATH",
        description = "Files or folders.")
    private List<String> paths = new ArrayList<>();

    @Option(names = "--group", paramLabel = "GROUP", description = "Set the group as well.")
    private String group = "";

    @Override
    protected void run() {
      if (!mode.matches("0?[0-7]{3}")) {
        throw Exit.usage("'" + mode + "' is not a mode; write three octal digits, such as 640");
      }
      try (LockClient client = new LockClient(masters())) {
        paths.forEach(path -> client.setAccess(path, Integer.parseInt(mode, 8), group));
      }
    }
  }
}
