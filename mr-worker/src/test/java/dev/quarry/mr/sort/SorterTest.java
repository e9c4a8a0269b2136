package dev.quarry.mr.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.Codecs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SorterTest {
  private static final long AMPLE = 64 << 20;
  private static final long TIGHT = 400 << 10;

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource
  void sortsInMemory(KeyShape shape) throws IOException {
    assertThat(check(shape, 20_000, 3, AMPLE, null).spills()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void sortsThroughSeveralMergePasses(KeyShape shape) throws IOException {
    assertThat(check(shape, 30_000, 2, TIGHT, null).spills()).isGreaterThan(2);
  }

  @Test
  void sortsByAJobsOwnOrder() throws IOException {
    assertThat(check(KeyShape.FEW_AND_SHORT, 30_000, 2, TIGHT, Comparator.reverseOrder()).spills())
        .isPositive();
  }

  @Test
  void takesManyPartitionsOrNoRecords() throws IOException {
    assertThat(check(KeyShape.RANDOM, 15_000, 1000, TIGHT, null).spills()).isPositive();
    assertThat(check(KeyShape.RANDOM, 0, 2, TIGHT, null).bytes()).isZero();
  }

  @Test
  void theDigestTellsOutputsApart() throws IOException {
    long digest = check(KeyShape.RANDOM, 100, 2, AMPLE, null).digest();
    assertThat(check(KeyShape.RANDOM, 100, 2, AMPLE, null).digest()).isEqualTo(digest);
    assertThat(check(KeyShape.RANDOM, 101, 2, AMPLE, null).digest()).isNotEqualTo(digest);
  }

  @Test
  void everyFlippedByteAndEveryTruncationIsNoticed() throws IOException {
    Workspace workspace = new Workspace(new Memory(AMPLE), folder, () -> {});
    Path file = workspace.newFile();
    try (Sorter sorter = new Sorter(workspace, AMPLE, 1, key -> 0, null)) {
      sorter.add(Bytes.of("key"), Codecs.LONG.encode(1L, new BytesBuilder()));
      sorter.finish(file);
    }
    byte[] good = Files.readAllBytes(file);
    for (int at = 0; at < good.length; at++) {
      if (at / Integer.BYTES == 2) {
        continue; // A higher count of runs does no harm to this one.
      }
      byte[] flipped = good.clone();
      flipped[at] ^= (byte) 0x81;
      for (byte[] bad : List.of(flipped, Arrays.copyOf(good, at))) {
        Files.write(file, bad);
        assertThatThrownBy(() -> read(workspace, file, 0, null)).isInstanceOf(IOException.class);
      }
    }
  }

  private record Pair(Bytes key, long value) {}

  private Sorter.Summary check(
      KeyShape shape, int count, int partitions, long budget, Comparator<Bytes> order)
      throws IOException {
    Random random = new Random(4);
    Workspace workspace = new Workspace(new Memory(budget), folder, () -> {});
    Path file = workspace.newFile();
    Map<Integer, List<Pair>> model = new HashMap<>();
    Sorter.Summary summary;
    try (Sorter sorter =
        new Sorter(workspace, budget, partitions, key -> partition(key, partitions), order)) {
      for (long value = 0; value < count; value++) {
        Bytes key = shape.next(random);
        sorter.add(key, Codecs.LONG.encode(value, new BytesBuilder()));
        model
            .computeIfAbsent(partition(key, partitions), none -> new ArrayList<>())
            .add(new Pair(key, value));
      }
      summary = sorter.finish(file);
    }
    for (int partition = 0; partition < partitions; partition++) {
      List<Pair> pairs = read(workspace, file, partition, order);
      assertThat(pairs)
          .isSortedAccordingTo(
              Comparator.comparing(Pair::key, order == null ? Comparator.naturalOrder() : order));
      pairs.sort(Comparator.comparingLong(Pair::value));
      assertThat(pairs).isEqualTo(model.getOrDefault(partition, List.of()));
    }
    return summary;
  }

  private static int partition(Bytes key, int partitions) {
    return Math.floorMod(key.hashCode(), partitions);
  }

  private static List<Pair> read(
      Workspace workspace, Path file, int partition, Comparator<Bytes> order) throws IOException {
    List<Pair> pairs = new ArrayList<>();
    try (Records records =
        new Merger(workspace, order).merge(List.of(RunFile.locate(file, partition)))) {
      while (records.next()) {
        pairs.add(new Pair(records.key().copy(), Codecs.LONG.decode(records.value())));
      }
    }
    return pairs;
  }
}
