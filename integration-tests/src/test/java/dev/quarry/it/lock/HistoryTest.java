package dev.quarry.it.lock;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The checker must be able to say no. */
class HistoryTest {
  private final History history = new History(2, 0);

  @Test
  void rejectsAStaleRead() {
    history.record(0, () -> true, "write", 1L);
    history.record(1, () -> 0L, "read");
    assertThat(history.isLinearizable()).isFalse();
  }

  @Test
  void rejectsAStaleReadByTheFirstClient() {
    history.record(1, () -> true, "write", 1L);
    history.record(0, () -> 0L, "read");
    assertThat(history.isLinearizable()).isFalse();
  }

  @Test
  void rejectsTwoWinnersOfOneCompareAndSet() {
    history.record(
        0, () -> history.record(1, () -> true, "compareAndSet", 0L, 2L), "compareAndSet", 0L, 1L);
    assertThat(history.isLinearizable()).isFalse();
  }

  @Test
  void acceptsEitherValueFromAReadDuringAWrite() {
    history.record(
        0,
        () -> history.record(1, () -> 0L, "read") < history.record(1, () -> 1L, "read"),
        "write",
        1L);
    assertThat(history.isLinearizable()).isTrue();
  }
}
