package dev.quarry.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.quarry.cli.cluster.LocalCluster;
import dev.quarry.cli.cluster.Shape;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Output;
import dev.quarry.cli.shell.Shell;
import dev.quarry.common.DurableFiles;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.rocksdb.util.Environment;

/**
 * What the launcher runs once for each build: it unpacks the native libraries, then runs a small
 * cluster and some commands in this process, so that the JVM can list the classes worth archiving.
 */
public final class Rehearsal {
  /** Commands that load what most commands need. {@code FILE} stands for a local text file. */
  private static final List<String> COMMANDS =
      List.of(
          "cluster status",
          "cluster status --json",
          "cluster config",
          "cluster start --help",
          "node run --help",
          "fs put FILE /rehearsal/text",
          "fs ls -l /rehearsal",
          "fs stat /rehearsal/text --json",
          "fs cat /rehearsal/t*",
          "job run wordcount --input /rehearsal/text --output /rehearsal/counts --json",
          "job run sort --input /rehearsal/text --output /rehearsal/sorted --reducers 2",
          "job run grep --pattern f.w --input /rehearsal/text --output /rehearsal/matches",
          "fs rm -r /rehearsal",
          "lock run /rehearsal -- true",
          "lock write /rehearsal text --force",
          "lock cat /rehearsal",
          "lock ls -l",
          "user token");

  private Rehearsal() {}

  /** Takes the launcher's cache folder. */
  public static void main(String[] arguments) {
    try {
      Path cache = Path.of(arguments[0]);
      unpackLibraries(cache.resolve("native"));
      rehearse(cache.resolve("rehearsal"));
      System.exit(Exit.DONE);
    } catch (IOException | RuntimeException e) {
      System.err.print(Throwables.getStackTraceAsString(e));
      System.exit(Exit.FAILED);
    }
  }

  /**
   * Each process would otherwise copy them to a temporary file, and leave that behind if killed.
   */
  private static void unpackLibraries(Path folder) throws IOException {
    Files.createDirectories(folder);
    String epoll = "libnetty_transport_native_epoll_" + PlatformDependent.normalizedArch() + ".so";
    for (String name :
        List.of(Environment.getJniLibraryFileName("rocksdb"), "META-INF/native/" + epoll)) {
      try (InputStream library = ClassLoader.getSystemResourceAsStream(name)) {
        if (library != null) {
          DurableFiles.write(folder.resolve(Path.of(name).getFileName()), library.readAllBytes());
        }
      }
    }
  }

  private static void rehearse(Path scratch) throws IOException {
    Path cluster = scratch.resolve("cluster");
    Path file = Files.writeString(scratch.resolve("text"), "a few words\n".repeat(20_000));
    new LocalCluster(cluster)
        .startInThisProcess(
            new Shape(OptionalInt.of(1), OptionalInt.of(1), 1, List.of(), Map.of()));
    Output nowhere = new Output(OutputStream.nullOutputStream(), false);
    for (String command : COMMANDS) {
      Stream<String> words =
          Splitter.on(' ')
              .splitToStream(command)
              .map(word -> word.replace("FILE", file.toString()));
      Shell.execute(
          Quarry.class,
          nowhere,
          Stream.concat(Stream.of("--cluster=" + cluster), words).toArray(String[]::new));
    }
  }
}
