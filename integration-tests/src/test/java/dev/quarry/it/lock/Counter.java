package dev.quarry.it.lock;

import static org.awaitility.Awaitility.await;

import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A counter that shell scripts raise under {@code lock run}, with a sequencer check on the write.
 */
final class Counter {
  static final String LOCK = "/counter/lock";
  static final String VALUE = "/counter/value";

  /** Between its read and its write it leaves a mark, and waits for a line or the end of input. */
  private static final String SCRIPT =
      """
      quarry=$1 folder=$2 name=$3
      value=$("$quarry" lock cat /counter/value) || exit
      touch "$folder/$name"
      read -r go
      "$quarry" lock write /counter/value $((value + 1)) --force --sequencer "$QUARRY_SEQUENCER" || exit
      echo "$QUARRY_SEQUENCER $((value + 1))" >>"$folder/log"
      """;

  private final TestCluster cluster;
  private final Path folder;

  Counter(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    folder = Files.createDirectory(cluster.scratch().resolve("counter"));
  }

  Command raise(String name, String lease) {
    return cluster.spawn(
        "lock",
        "run",
        LOCK,
        "--lease",
        lease,
        "--",
        "sh",
        "-c",
        SCRIPT,
        "-",
        Command.LAUNCHER,
        folder,
        name);
  }

  /** Returns once the process holds the lock and has read the counter. */
  Command raiseHalfway(String name, String lease) {
    Command command = raise(name, lease);
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve(name)));
    return command;
  }

  /** One column of the log of acknowledged writes: 0 for sequencers, 1 for values. */
  List<Long> logged(int column) throws IOException {
    return Files.readAllLines(folder.resolve("log")).stream()
        .map(line -> Long.valueOf(line.split(" ")[column]))
        .toList();
  }
}
