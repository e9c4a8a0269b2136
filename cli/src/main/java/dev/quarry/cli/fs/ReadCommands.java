package dev.quarry.cli.fs;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Quantities;
import dev.quarry.common.Futures;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read files' bytes. */
final class ReadCommands {
  private ReadCommands() {}

  @Command(
      name = "cat",
      description = "Write files to standard output.",
      footer = "  quarry fs cat '/out/part-*' | head")
  static final class Cat extends FsCommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Paths or globs.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) throws IOException {
      for (FileStatus file : expand(gfs, paths)) {
        try (GfsInputStream in = gfs.open(file.path())) {
          in.transferTo(out());
        }
      }
    }
  }

  @Command(
      name = "checksum",
      description = "Print the SHA-256 of files, as sha256sum does.",
      footer = "  quarry fs checksum /data/big.txt")
  static final class Checksum extends FsCommand.Reporting {
    record Sum(String path, String sha256) {}

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Paths or globs.")
    private List<String> paths = List.of();

    @Override
    void run(Gfs gfs) throws IOException {
      List<Sum> sums = new ArrayList<>();
      for (FileStatus file : expand(gfs, paths)) {
        HashingOutputStream hash =
            new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        try (GfsInputStream in = gfs.open(file.path())) {
          in.transferTo(hash);
        }
        sums.add(new Sum(file.path(), hash.hash().toString()));
      }
      if (json) {
        out().json(sums);
      } else {
        sums.forEach(sum -> out().line(sum.sha256() + "  " + sum.path()));
      }
    }
  }

  @Command(
      name = "tail",
      description = "Write the end of a file to standard output.",
      footer = "  quarry fs tail -f /logs/events")
  static final class Tail extends FsCommand {
    private static final Duration POLL = Duration.ofMillis(200);

    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Option(
        names = {"-n", "--lines"},
        paramLabel = "N",
        description = "How many lines. Default: 10.")
    private long lines = 10;

    @Option(
        names = {"-c", "--bytes"},
        paramLabel = "SIZE",
        converter = Quantities.Size.class,
        description = "So many bytes instead.")
    private @Nullable Long bytes;

    @Option(
        names = {"-f", "--follow"},
        description = "Go on with what is appended, until Ctrl-C.")
    private boolean follow;

    @Override
    void run(Gfs gfs) throws IOException {
      try (GfsInputStream in = gfs.open(path)) {
        in.seek(bytes != null ? Math.max(0, in.length() - bytes) : startOfLastLines(in));
        in.transferTo(out());
        while (follow) {
          out().flush();
          Futures.await(Futures.after(POLL));
          if (in.refresh() < in.position()) {
            Messages.note(path + " was truncated");
            in.seek(in.length());
          }
          in.transferTo(out());
        }
      }
    }

    private long startOfLastLines(GfsInputStream in) throws IOException {
      byte[] buffer = new byte[64 * Units.KB];
      long wanted = lines;
      // A newline at the very end starts no line.
      for (long end = in.length() - 1; end > 0 && wanted > 0; ) {
        int count = (int) Math.min(end, buffer.length);
        end -= count;
        in.readFully(end, buffer, 0, count);
        for (int i = count - 1; i >= 0; i--) {
          if (buffer[i] == '\n' && --wanted == 0) {
            return end + i + 1;
          }
        }
      }
      return lines > 0 ? 0 : in.length();
    }
  }
}
