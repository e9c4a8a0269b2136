package dev.quarry.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FullClusterTest {
  @Test
  void aFullClusterRefusesWritesClearlyAndStillReadsAndDeletes() throws IOException {
    try (TestCluster cluster =
        TestCluster.start("--workers=1", "--set=gfs.trash-time=0", "--set=gfs.sweep-interval=1s")) {
      byte[] content = Fixtures.bytes(1, 2 * Fixtures.MB);
      Path file = Files.write(cluster.scratch().resolve("file"), content);
      cluster.ok("fs", "put", file, "/before");
      cluster.ok("cluster", "stop");
      cluster.run("fs", "ls").fails(1, "no master is running", "quarry cluster start");
      cluster.startNodes("--set=gfs.disk-reserve=1PB");
      cluster.run("fs", "put", file, "/after").fails(1, "/after", "disks are full");
      assertThat(cluster.ok("fs", "ls").lines()).containsExactly("/before");
      assertThat(cluster.ok("fs", "cat", "/before").bytes()).isEqualTo(content);
      cluster.ok("fs", "rm", "/before");
      Fixtures.eventually().until(() -> Fixtures.replicaFiles(cluster, "worker-1", 0).isEmpty());
    }
  }
}
