package dev.quarry.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.gfs.Gfs;
import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DisksTest {
  @Test
  void aWorkerGoesOnWithoutOneOfItsDisksAndItsReplicasAreMadeAgain(@TempDir Path disks)
      throws IOException {
    Path first = Files.createDirectory(disks.resolve("first"));
    Path second = Files.createDirectory(disks.resolve("second"));
    try (TestCluster cluster =
        TestCluster.start(
            "--workers=2", "--disk=" + first, "--disk=" + second, "--set=gfs.chunk-size=1MB")) {
      Gfs gfs = new Gfs(cluster.connect());
      byte[] content = Fixtures.bytes(2, 30 * Fixtures.MB);
      gfs.write("/spread", content);
      assertThat(List.of(first, second))
          .allSatisfy(
              disk ->
                  assertThat(disk.resolve("worker-1"))
                      .isDirectoryRecursivelyContaining("glob:**.chunk"));
      Files.move(second.resolve("worker-1"), disks.resolve("unplugged"));
      Fixtures.eventually()
          .until(() -> cluster.ok("fs", "df").err().contains("worker-1 has lost its disk"));
      Fixtures.eventually().until(() -> cluster.run("fs", "fsck", "--verify").status() == 0);
      gfs.write("/after", content);
      cluster.kill("worker-2");
      assertThat(gfs.read("/spread")).isEqualTo(content);
      assertThat(gfs.read("/after")).isEqualTo(content);
    }
  }

  @Test
  void aFullClusterRefusesWritesClearlyAndStillReadsAndDeletes() throws IOException {
    try (TestCluster cluster =
        TestCluster.start("--workers=1", "--set=gfs.trash-time=0", "--set=gfs.sweep-interval=1s")) {
      byte[] content = Fixtures.bytes(1, 2 * Fixtures.MB);
      Path file = Files.write(cluster.scratch().resolve("file"), content);
      cluster.ok("fs", "put", file, "/before");
      cluster.ok("fs", "cp", "/before", "/sparse");
      cluster.ok("fs", "truncate", "/sparse", "--size=1000");
      cluster.ok("cluster", "stop");
      cluster.run("fs", "ls").fails(1, "no master is running", "quarry cluster start");
      cluster.startNodes("--set=gfs.disk-reserve=1PB");
      cluster.run("fs", "put", file, "/after").fails(1, "/after", "disks are full");
      assertThat(cluster.ok("fs", "ls").lines()).containsExactly("/before", "/sparse");
      assertThat(cluster.ok("fs", "cat", "/before").bytes()).isEqualTo(content);
      cluster.ok("fs", "rm", "/before");
      // Its chunk is now due for a compaction, for which there is no room.
      Gfs gfs = new Gfs(cluster.connect());
      byte[] remnant = Arrays.copyOf(content, 1000);
      Fixtures.eventually()
          .during(Duration.ofSeconds(3))
          .until(() -> Arrays.equals(gfs.read("/sparse"), remnant));
      cluster.ok("fs", "rm", "/sparse");
      Fixtures.eventually().until(() -> Fixtures.replicaFiles(cluster, "worker-1", 0).isEmpty());
    }
  }
}
