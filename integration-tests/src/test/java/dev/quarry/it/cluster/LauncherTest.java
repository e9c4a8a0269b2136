package dev.quarry.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.it.harness.Result;
import dev.quarry.it.harness.TestCluster;
import org.junit.jupiter.api.Test;

/** The rules that hold for every command, through real pipes and signals. */
class LauncherTest {
  private final TestCluster cluster = TestCluster.shared();

  @Test
  void aClosedPipeEndsACommandQuietly() {
    Result result = cluster.shell("quarry completion | true").succeeds();
    assertThat(result.err()).isEmpty();
  }

  @Test
  void aFullDiskUnderStandardOutputIsAnError() {
    cluster.shell("quarry cluster status >/dev/full").fails(1, "No space left");
  }

  @Test
  void anArgumentThatIsNotUtf8IsRefused() {
    cluster.shell("quarry user remove $'caf\\xe9'").fails(2, "not valid UTF-8");
  }

  @Test
  void itRunsThroughALinkFromAnyFolder() {
    Result result =
        cluster.shell("ln -s \"$(command -v quarry)\" link && ./link node metrics master-1");
    assertThat(result.succeeds().out()).contains("store.entries");
    assertThat(result.err()).isEmpty();
  }

  @Test
  void completionOffersTheCommandsOfAGroup() {
    String complete =
        "source <(quarry completion); COMP_WORDS=(quarry cluster sta); COMP_CWORD=2;"
            + " COMP_LINE='quarry cluster sta'; _complete_quarry; echo \"${COMPREPLY[@]}\"";
    assertThat(cluster.shell(complete).out()).contains("start", "status").doesNotContain("stop");
  }
}
