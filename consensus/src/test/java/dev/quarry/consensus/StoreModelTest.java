package dev.quarry.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random transactions, refusals and restarts, compared with a sorted map. */
class StoreModelTest {
  private static final Settings TINY =
      new Settings(Map.of("master.checkpoint-size", "16KB", "master.cache-size", "4MB"));

  /** The ends of the byte order, where range arithmetic goes wrong. */
  private static final byte[] ALPHABET = {0, 1, 127, -128, -1};

  private NavigableMap<Key, NodeInfo> model = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void behavesLikeASortedMap(long seed, @TempDir Path folder) throws IOException {
    Random random = new Random(seed);
    for (int life = 0; life < 3; life++) {
      try (Store store = Stores.openAlone(folder, TINY)) {
        for (int round = 0; round < 60; round++) {
          List<CompletableFuture<Boolean>> replies = new ArrayList<>();
          for (int i = random.nextInt(12); i >= 0; i--) {
            replies.add(
                store
                    .run(transaction -> randomSteps(transaction, random))
                    .exceptionally(
                        thrown ->
                            Throwables.getRootCause(thrown) instanceof CancellationException));
          }
          assertThat(Futures.all(replies).join()).containsOnly(true);
          try (Snapshot committed = store.snapshot()) {
            checkScan(committed, model, random);
          }
        }
      }
    }
    assertThat(folder.resolve("checkpoints")).isNotEmptyDirectory();
  }

  private boolean randomSteps(Transaction transaction, Random random) {
    NavigableMap<Key, NodeInfo> changed = new TreeMap<>(model);
    for (int step = random.nextInt(8); step >= 0; step--) {
      Key key = randomKey(random, 3);
      switch (random.nextInt(6)) {
        case 0 -> {
          NodeInfo value = Rows.text("v".repeat(random.nextInt(40)));
          transaction.put(Rows.FIRST, key, value);
          transaction.put(Rows.SECOND, key, Rows.text("another table"));
          changed.put(key, value);
        }
        case 1, 2 -> {
          transaction.delete(Rows.FIRST, key);
          changed.remove(key);
        }
        case 3 -> assertThat(transaction.get(Rows.FIRST, key)).isEqualTo(changed.get(key));
        default -> checkScan(transaction, changed, random);
      }
    }
    if (random.nextInt(5) == 0) {
      throw new CancellationException("refused");
    }
    model = changed;
    return true;
  }

  private static void checkScan(View view, NavigableMap<Key, NodeInfo> expected, Random random) {
    Key prefix = randomKey(random, 2);
    Key from = randomKey(random, 3);
    int limit = random.nextInt(12);
    assertThat(view.scan(Rows.FIRST, prefix, from, limit))
        .isEqualTo(
            expected.tailMap(from).entrySet().stream()
                .filter(row -> row.getKey().toString().startsWith(prefix.toString()))
                .limit(limit)
                .map(row -> new Row<>(row.getKey(), row.getValue()))
                .toList());
  }

  private static Key randomKey(Random random, int longest) {
    byte[] bytes = new byte[random.nextInt(longest + 1)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return Key.EMPTY.plus(bytes);
  }
}
