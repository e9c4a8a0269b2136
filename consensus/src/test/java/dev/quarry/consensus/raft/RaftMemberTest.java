package dev.quarry.consensus.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.consensus.disk.Checkpoints;
import dev.quarry.consensus.disk.Database;
import dev.quarry.consensus.proto.KeyChange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftMemberTest {
  private static final byte[] KEY = {0, 'k'};

  private final CompletableFuture<Long> term = new CompletableFuture<>();

  @Test
  void aBatchFromAnotherTermOrAfterAGapChangesNothingButIsPassed(@TempDir Path folder)
      throws IOException {
    try (RaftMember member = start(folder)) {
      member.propose(term.join(), 1, put("first")).join();
      assertThatThrownBy(member.propose(term.join() + 1, 2, put("wrong term"))::join)
          .hasMessageContaining("out of order");

      // Enough void entries that a checkpoint is made of nothing else since the first.
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(1))
          .until(
              () ->
                  member
                          .propose(term.join(), 3, put("gap"))
                          .handle((done, thrown) -> thrown != null)
                          .join()
                      && folder.resolve("checkpoints").toFile().list().length > 0);
      assertThat(member.database().get(KEY)).asString().isEqualTo("first");
      member.propose(term.join(), 2, put("second")).join();
    }
    assertThat(new Checkpoints(folder, 1).latest().orElseThrow().position().getLogIndex())
        .isGreaterThan(10);
    try (RaftMember member = start(folder)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(member.database().get(KEY)).asString().isEqualTo("second"));
    }
  }

  private RaftMember start(Path folder) throws IOException {
    MemberConfig config =
        new MemberConfig(
            folder,
            "a",
            Map.of("a", HostAndPort.fromString("127.0.0.1:0")),
            ClusterKey.generate(),
            Duration.ofSeconds(1),
            16 << 10);
    RaftEvents events =
        new RaftEvents() {
          @Override
          public void elected(long newTerm) {
            term.complete(newTerm);
          }

          @Override
          public void deposed() {}

          @Override
          public void failed(Throwable cause) {
            term.completeExceptionally(cause);
          }
        };
    RaftMember member =
        new RaftMember(
            config, true, new Database.Config(List.of("rows"), 1 << 20, events::failed), events);
    member.start();
    return member;
  }

  private static List<KeyChange> put(String value) {
    return List.of(
        KeyChange.newBuilder()
            .setKey(ByteString.copyFrom(KEY))
            .setValue(ByteString.copyFromUtf8(value))
            .build());
  }
}
