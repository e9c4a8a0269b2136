package dev.quarry.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LifeCycleTest {
  @Test
  void aClusterKeepsItsPortsAndStartsOnlyWhatIsDown() throws IOException {
    try (TestCluster cluster = TestCluster.unstarted()) {
      cluster.shell("start-cluster.sh --workers 1 --set master.cache-size=64MB").succeeds();
      String layout = Files.readString(cluster.path().resolve("cluster.properties"));
      assertThat(
              cluster
                  .shell(
                      "find cluster -maxdepth 0 -perm /077; find cluster/*.{key,profile} -perm /077")
                  .out())
          .isEmpty();
      cluster.run("node", "run", "worker-1").fails(1, "in use by a running node");
      cluster.run("cluster", "start", "--masters=3").fails(1, "stopped cluster");

      cluster.kill("worker-1");
      assertThat(cluster.ok("cluster", "status").out())
          .containsPattern("master-1 +leading master +up")
          .containsPattern("worker-1 +worker +down");
      assertThat(cluster.startNodes().err()).startsWith("Started worker-1 in");

      cluster.shell("stop-cluster.sh").succeeds();
      assertThat(cluster.nodes()).allMatch(node -> cluster.process(node).isEmpty());
      cluster.run("user", "list").fails(1, "no master is running");
      assertThat(cluster.path().resolve("cluster.properties")).hasContent(layout);
      assertThat(cluster.ok("cluster", "config", "--json").out())
          .contains("\"master.cache-size\":\"64MB\"");

      Path stamp = cluster.data("worker-1").resolve("node.properties");
      String own = Files.readString(stamp);
      Files.writeString(stamp, own.replace("cluster=", "cluster=another-"));
      cluster.run("cluster", "start").fails(1, "worker-1 did not start", "another cluster");
      Files.writeString(stamp, own.replace("format=1", "format=2"));
      cluster.run("node", "run", "worker-1").fails(1, "needs a newer Quarry");
    }
  }

  @Test
  void aFolderThatIsNotAClustersIsRefusedUntouched() throws IOException {
    try (TestCluster cluster = TestCluster.unstarted()) {
      cluster
          .run("cluster", "start", "--set", "master.cachesize=1GB")
          .fails(2, "master.cache-size?");
      cluster.run("cluster", "status").fails(1, "there is no cluster at");
      assertThat(cluster.path()).doesNotExist();

      Files.createDirectory(cluster.path());
      Files.writeString(cluster.path().resolve("thesis.txt"), "years of work");
      cluster.run("cluster", "start").fails(1, "is not a cluster's folder");
      assertThat(cluster.path().toFile().list()).containsExactly("thesis.txt");
    }
  }
}
