package dev.quarry.cli.node;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;

/** How a worker starts Java for tasks: as the launcher started the node, with its class archive. */
final class TaskJava {
  private TaskJava() {}

  static List<String> command() {
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            "-Djava.library.path=" + System.getProperty("java.library.path"),
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-UsePerfData",
            "-XX:TrimNativeHeapInterval=5000",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow");
    String archive = System.getProperty("quarry.archive");
    if (archive != null) {
      command.addAll(List.of("-XX:SharedArchiveFile=" + archive, "-XX:ArchiveRelocationMode=0"));
    }
    return command;
  }
}
