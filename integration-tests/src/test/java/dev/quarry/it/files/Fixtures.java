package dev.quarry.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.Gfs;
import dev.quarry.it.harness.TestCluster;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.awaitility.core.ConditionFactory;

/** What the file system's tests have in common. */
final class Fixtures {
  static final int MB = 1 << 20;

  private Fixtures() {}

  /** A cluster whose chunks are small and whose timers are short. */
  static TestCluster startSmall(int masters, int workers) {
    return TestCluster.start(
        "--masters=" + masters,
        "--workers=" + workers,
        "--set=gfs.chunk-size=1MB",
        "--set=gfs.dead-after=4s",
        "--set=gfs.lease=4s",
        "--set=gfs.sweep-interval=1s");
  }

  static byte[] bytes(long seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100));
  }

  static void assertFails(ErrorCode code, ThrowableAssert.ThrowingCallable work) {
    assertThatThrownBy(work)
        .satisfies(
            thrown ->
                assertThat(QuarryException.from(thrown).code()).as("%s", thrown).isEqualTo(code));
  }

  /** A node's replica files, or only those of one chunk if that is not 0. */
  static List<Path> replicaFiles(TestCluster cluster, String node, long chunk) {
    String prefix = chunk == 0 ? "" : HexFormat.of().toHexDigits(chunk);
    // Unlike Files.walk, listFiles does not mind files that vanish meanwhile.
    return Stream.of(cluster.data(node).resolve("chunks").toFile().listFiles(File::isDirectory))
        .flatMap(folder -> Stream.of(folder.listFiles()))
        .filter(file -> file.getName().startsWith(prefix))
        .map(File::toPath)
        .toList();
  }

  static List<String> holders(FileExtent extent) {
    return extent.nodes().stream().map(NodeInfo::getName).toList();
  }

  static void awaitAllReplicas(Gfs gfs, String path) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(gfs.locate(path))
                    .allMatch(extent -> extent.nodes().size() == extent.wantedReplicas()));
  }
}
