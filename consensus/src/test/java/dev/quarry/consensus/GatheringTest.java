package dev.quarry.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GatheringTest {
  private static final long FLIGHT = 1_000_000;

  private final Gathering gathering = new Gathering();
  private long now;

  @BeforeEach
  void learnTheLengthOfAFlightFromALoneClientWhoNeverWaits() {
    for (int i = 0; i < 50; i++) {
      assertThat(gathering.departs(now, 1)).isTrue();
      land(1, 0);
    }
  }

  @Test
  void twoGroupsThatTakeTurnsBecomeOne() {
    gathering.departs(now, 8);
    land(8, 8);

    assertThat(gathering.departs(now, 8)).isFalse();
    assertThat(gathering.departs(now + FLIGHT / 4, 15)).isFalse();
    assertThat(gathering.departs(now + FLIGHT / 4, 16)).isTrue();
  }

  @Test
  void clientsThatDoNotComeBackAreAwaitedForOneFlightAndThenNotAtAll() {
    gathering.departs(now, 8);
    land(8, 8);

    assertThat(gathering.departs(now, 8)).isFalse();
    assertThat(gathering.deadlineNanos()).isLessThanOrEqualTo(now + FLIGHT);
    now = gathering.deadlineNanos();
    assertThat(gathering.departs(now, 9)).isTrue();
    land(9, 4);
    assertThat(gathering.departs(now, 4)).isTrue();
  }

  private void land(int answered, int waiting) {
    now += FLIGHT;
    gathering.landed(now, answered, waiting);
  }
}
