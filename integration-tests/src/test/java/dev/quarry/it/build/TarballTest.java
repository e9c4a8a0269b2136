package dev.quarry.it.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "no tarball is built")
class TarballTest {
  @Test
  void itRunsAClusterWhereverItIsUnpacked() {
    try (TestCluster cluster = TestCluster.unstarted()) {
      String script =
          """
          set -e
          unset QUARRY_HOME
          mkdir 'some where' && cd 'some where'
          tar xzf '%s'/cli/target/quarry-*.tar.gz
          quarry-*/bin/start-cluster.sh --workers 1
          quarry-*/bin/quarry cluster status
          ls quarry-*/cache quarry-*/docs
          quarry-*/bin/stop-cluster.sh
          """;
      assertThat(cluster.shell(script.formatted(Command.ROOT)).succeeds().out())
          .contains("leading master", "classes.jsa", "reference.md");
    }
  }
}
