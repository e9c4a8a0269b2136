package dev.quarry.gfs.master.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.proto.FenceReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SealVerdictTest {
  private static final Chunk TAIL =
      Chunk.newBuilder().addAllPlaced(List.of("a", "b", "c")).setTailOf(9).build();
  private static final FenceReply MISSING = FenceReply.getDefaultInstance();

  private static FenceReply whole(long length) {
    return torn(length).toBuilder().setWhole(true).build();
  }

  private static FenceReply torn(long length) {
    return FenceReply.newBuilder().setPresent(true).setLength(length).build();
  }

  @Test
  void theShortestWholeReplicaDecides() {
    assertThat(SealVerdict.of(TAIL, Map.of("a", whole(30), "b", whole(20))))
        .isEqualTo(new SealVerdict(20, true, List.of("a", "b")));
  }

  @Test
  void aTruncatedOrWipedReplicaNeverShortensAChunk() {
    assertThat(SealVerdict.of(TAIL, Map.of("a", torn(10), "b", MISSING, "c", whole(30))))
        .isEqualTo(new SealVerdict(30, true, List.of("c")));
  }

  @Test
  void withNoWholeReplicaAllMustAnswer() {
    assertThat(SealVerdict.of(TAIL, Map.of("a", torn(10), "b", torn(20)))).isNull();
    assertThat(SealVerdict.of(TAIL, Map.of("a", torn(10), "b", torn(20), "c", torn(20))))
        .isEqualTo(new SealVerdict(20, true, List.of("b", "c")));
  }

  @Test
  void aTailIsNotTakenToBeEmptyBecauseItsDisksAreAway() {
    Map<String, FenceReply> none = Map.of("a", MISSING, "b", MISSING, "c", MISSING);
    assertThat(SealVerdict.of(TAIL, none)).isNull();
    assertThat(SealVerdict.of(TAIL.toBuilder().setTailOf(0).build(), none))
        .isEqualTo(new SealVerdict(0, false, List.of()));
  }
}
