package dev.quarry.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.common.security.Token;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.TokenRequest;
import dev.quarry.it.harness.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersTest {
  private final TestCluster cluster = TestCluster.shared();

  @Test
  void aProfileWorksUntilItsUserIsRemovedEvenIfTheNameReturns(@TempDir Path folder) {
    Path profile = folder.resolve("zoe.profile");
    cluster
        .shell("LC_ALL=C quarry user add $'zo\\xc3\\xab' --group lab --profile " + profile)
        .succeeds();
    assertThat(cluster.ok("user", "list").out()).containsPattern("zoë +user +lab");
    assertThat(cluster.ok("--cluster", profile, "cluster", "status").out()).contains("worker-3");
    cluster.run("user", "list", "--cluster", profile).fails(1, "may not");
    cluster.run("user", "add", "other", "--profile", profile).fails(1, "--force");

    cluster
        .shell(
            "quarry user remove $'zo\\xc3\\xab'; quarry user add $'zo\\xc3\\xab' --profile new.profile")
        .succeeds();
    cluster.run("user", "token", "--cluster", profile).fails(1, "has been removed");
  }

  @Test
  void aTokenCannotOutliveOrOutdoItsMaker() {
    Token hour = Token.decode(cluster.ok("user", "token", "--expires", "1h").out());
    try (Masters asHour = Masters.connect(new Profile(cluster.connect().addresses(), hour))) {
      TokenRequest longer =
          TokenRequest.newBuilder().setLifetimeMillis(Long.MAX_VALUE).setScope("metrics").build();
      Token metrics = Token.decode(asHour.call(ClusterProtocol.ISSUE_TOKEN, longer).getToken());
      assertThat(metrics.identity().claims().getExpiresMillis())
          .isEqualTo(hour.identity().claims().getExpiresMillis());

      try (Masters asMetrics = Masters.connect(new Profile(asHour.addresses(), metrics))) {
        assertThatThrownBy(
                () -> asMetrics.call(ClusterProtocol.USERS, Nothing.getDefaultInstance()))
            .hasMessageContaining("only for metrics");
      }
    }
  }

  @Test
  void noUserIsLeftBehindWhenTheProfileCannotBeWritten() {
    cluster
        .run("user", "add", "lost", "--profile", cluster.scratch().resolve("no/such/folder"))
        .fails(1, "no user was added");
    cluster.run("user", "remove", "lost").fails(1, "there is no user lost");
  }
}
