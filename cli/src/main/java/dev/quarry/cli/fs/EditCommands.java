package dev.quarry.cli.fs;

import com.google.common.collect.Lists;
import dev.quarry.cli.shell.Quantities;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change bytes which are already in files. */
final class EditCommands {
  private EditCommands() {}

  @Command(
      name = "write",
      description = "Replace the bytes at an offset with standard input, in one step.",
      footer = "  printf NEW | quarry fs write /data/file --offset 4096")
  static final class Write extends FsCommand {
    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Option(
        names = "--offset",
        required = true,
        paramLabel = "N",
        converter = Quantities.Size.class,
        description = "At most the file's size.")
    private long offset;

    @Override
    void run(Gfs gfs) throws IOException {
      Streams.uploadStandardInput(gfs.overwriteAt(path, offset), "write");
    }
  }

  @Command(
      name = "truncate",
      description = "Shorten a file. What is cut off does not go to the trash.",
      footer = "  quarry fs truncate /data/file --size 1MB")
  static final class Truncate extends FsCommand {
    @Parameters(index = "0", paramLabel = "PATH", description = "The file.")
    private String path = "";

    @Option(
        names = {"-s", "--size", "--length"},
        required = true,
        paramLabel = "SIZE",
        converter = Quantities.Size.class,
        description = "Its new size.")
    private long size;

    @Override
    void run(Gfs gfs) {
      gfs.truncate(path, size);
    }
  }

  @Command(
      name = "concat",
      description =
          "Move the sources' bytes to the end of DST, and remove the sources, in one step.",
      footer = "  quarry fs concat /all.txt '/out/part-*'")
  static final class Concat extends FsCommand {
    @Parameters(
        index = "0",
        paramLabel = "DST",
        description = "The file that grows. It is created if need be.")
    private String target = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "SRC", description = "Paths or globs.")
    private List<String> sources = List.of();

    @Override
    void run(Gfs gfs) {
      gfs.concat(target, Lists.transform(expand(gfs, sources), FileStatus::path));
    }
  }
}
