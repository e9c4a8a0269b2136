package dev.quarry.consensus;

import static dev.quarry.consensus.Group.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.CodedInputStream;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.settings.Settings;
import dev.quarry.consensus.disk.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a single master does with what a crash or a failing disk leaves behind. */
class RecoveryTest {
  private static final String FIRST = "1".repeat(3000);
  private static final String LAST = "2".repeat(3000);
  private static final int SECTOR = 512;

  @TempDir Path folder;

  @ParameterizedTest(name = "from sector {0} of the entry, {1} sectors")
  @CsvSource({"0, 1", "2, 1", "3, 100"})
  void aHalfWrittenLastEntryIsDropped(int firstSector, int sectors) throws IOException {
    byte[] log = writeTwoRows();
    int entry = startOfEntryAfter(log, Bytes.indexOf(log, FIRST.getBytes(UTF_8)));
    int from = Math.max(entry, (entry / SECTOR + firstSector) * SECTOR);
    Arrays.fill(log, from, (from / SECTOR + sectors) * SECTOR, (byte) 0);
    Files.write(LogFiles.openSegment(folder), log);

    try (Store store = Stores.openAlone(folder)) {
      assertThat(store.run(rows -> List.of(Rows.get(rows, 1), Rows.get(rows, 2))).join())
          .containsExactly(FIRST, "absent");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void damageThatMayHideAnAcknowledgedEntryIsRefusedUntouched(boolean inLastEntry)
      throws IOException {
    byte[] log = writeTwoRows();
    if (inLastEntry) {
      log[Bytes.indexOf(log, LAST.getBytes(UTF_8))] ^= 1;
    } else {
      int row = Bytes.indexOf(log, FIRST.getBytes(UTF_8));
      Arrays.fill(log, row, row + 2 * SECTOR, (byte) 0);
    }
    Files.write(LogFiles.openSegment(folder), log);

    assertThatThrownBy(() -> Stores.openAlone(folder)).hasMessageContaining("corrupted");
    assertThat(LogFiles.openSegment(folder)).hasBinaryContent(log);
  }

  @Test
  void aSegmentWithHalfAHeaderIsHarmless() throws IOException {
    Stores.openAlone(folder).close();
    Files.write(LogFiles.openSegment(folder), "Raft".getBytes(UTF_8));

    try (Store store = Stores.openAlone(folder)) {
      assertThat(Rows.put(store, 1, FIRST).join()).isTrue();
    }
  }

  @Test
  void aLogThatCannotBeWrittenStopsTheStoreAndLosesNothingAcknowledged() throws IOException {
    Path moved = folder.resolve("moved");
    try (Store store = Stores.openAlone(folder)) {
      Rows.put(store, 0, FIRST).join();
      Files.move(LogFiles.folder(folder), moved);

      assertThatThrownBy(Rows.put(store, 1, FIRST)::join)
          .hasCauseInstanceOf(NotLeaderException.class);
      // Ratis's own threads may end by throwing, once it has closed the failed log.
      eventually().dontCatchUncaughtExceptions().until(store.stopped()::isCompletedExceptionally);
    }
    Files.move(moved, LogFiles.folder(folder));
    try (Store store = Stores.openAlone(folder)) {
      assertThat(store.run(rows -> Rows.get(rows, 0)).join()).isEqualTo(FIRST);
    }
  }

  @Test
  void theOnlyMasterDoesNotStartAfreshWithoutItsStore() {
    StoreConfig.Master only = new StoreConfig.Master("a", "", "127.0.0.1:0");
    StoreConfig config =
        new StoreConfig(folder, "a", List.of(only), ClusterKey.generate(), Settings.DEFAULTS);

    assertThatThrownBy(() -> Stores.open(config, voting -> {})).hasMessageContaining("missing");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aLogWhoseCheckpointIsGoneIsRefused() throws IOException {
    try (Store store =
        Stores.openAlone(folder, new Settings(Map.of("master.checkpoint-size", "16KB")))) {
      Path log = LogFiles.folder(folder);
      eventually()
          .until(
              () ->
                  Rows.put(store, 1, FIRST).join()
                      && Stream.of(log.toFile().list())
                          .noneMatch(name -> name.matches("log_(inprogress_0|0-.*)")));
    }
    Checkpoints.delete(folder.resolve("checkpoints"));

    assertThatThrownBy(() -> Stores.openAlone(folder)).hasMessageContaining("missing");
  }

  /** Returns the log as a crash leaves it, with the zeros that follow its last entry. */
  private byte[] writeTwoRows() throws IOException {
    try (Store store = Stores.openAlone(folder)) {
      Rows.put(store, 1, FIRST).join();
      Rows.put(store, 2, LAST).join();
      return Files.readAllBytes(LogFiles.openSegment(folder));
    }
  }

  private static int startOfEntryAfter(byte[] log, int offset) throws IOException {
    int start = "RaftLog1".length();
    while (start < offset) {
      CodedInputStream in = CodedInputStream.newInstance(log, start, log.length - start);
      start += in.readRawVarint32() + in.getTotalBytesRead() + Integer.BYTES;
    }
    return start;
  }
}
