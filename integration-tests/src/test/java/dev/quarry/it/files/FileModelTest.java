package dev.quarry.it.files;

import static dev.quarry.it.files.Fixtures.MB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import dev.quarry.gfs.CreateOptions;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsInputStream;
import dev.quarry.gfs.GfsOutputStream;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.it.harness.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Random operations, snapshots and crashes, against a map from paths to bytes. */
class FileModelTest {
  private static final long SEED = Long.getLong("seed", 20_270_102);
  private static final int STEPS = Integer.getInteger("steps", 450);
  private static final int STEPS_PER_CRASH = 150;

  private final Random random = new Random(SEED);
  private final NavigableMap<String, byte[]> model = new TreeMap<>();
  private final TestCluster cluster = Fixtures.startSmall(1, 3);
  private final Gfs gfs = new Gfs(cluster.connect(), Gfs.Options.DEFAULTS.withDirectReads(false));
  private final Gfs direct = new Gfs(cluster.connect());

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void filesAgreeWithTheModelAndLeaveNothingBehind() throws IOException {
    for (int step = 1; step <= STEPS; step++) {
      String touched = step();
      if (model.containsKey(touched)) {
        check(touched, "step " + step);
      }
      if (step % STEPS_PER_CRASH == 0) {
        cluster.killAll();
        cluster.startNodes();
        checkAll("after the crash at step " + step);
      }
    }
    gfs.delete("/m", true);
    gfs.admin().emptyTrash(item -> {});
    gfs.close();
    Fixtures.eventually()
        .untilAsserted(
            () -> {
              for (String worker : List.of("worker-1", "worker-2", "worker-3")) {
                assertThat(Fixtures.replicaFiles(cluster, worker, 0)).isEmpty();
              }
            });
  }

  private String step() throws IOException {
    String path = anyPath();
    String other = anyPath();
    byte[] old = model.get(path);
    switch (old == null ? 0 : random.nextInt(11)) {
      case 0 -> model.put(path, stream(path));
      case 1, 2 -> model.put(path, Bytes.concat(old, appendRecords(path)));
      case 3, 4 -> model.put(path, overwrite(path, old));
      case 5 -> {
        int length = random.nextInt(old.length + 1);
        gfs.truncate(path, length);
        model.put(path, Arrays.copyOf(old, length));
      }
      case 6 -> {
        if (!other.equals(path) && old.length < 4 * MB) {
          gfs.concat(other, List.of(path));
          model.merge(other, model.remove(path), (head, tail) -> Bytes.concat(head, tail));
        }
        return other;
      }
      case 7 -> snapshot(GfsPaths.parent(path), GfsPaths.parent(other));
      case 8 -> {
        if (!other.equals(path)) {
          gfs.batch().mkdirs(GfsPaths.parent(other)).rename(path, other, true).commit();
          model.put(other, model.remove(path));
        }
      }
      case 9 -> {
        gfs.setReplication(path, 2 + random.nextInt(2));
        gfs.batch().trash(path, false).restore(path).commit();
      }
      default -> {
        gfs.delete(path, false);
        model.remove(path);
      }
    }
    return path;
  }

  private String anyPath() {
    return "/m/" + random.nextInt(3) + "/" + random.nextInt(4);
  }

  /** Sizes around each boundary: inline, block, packet and chunk. */
  private byte[] someBytes() {
    int[] sizes = {0, 30, 4096, 20_000, 300_000, MB, 2 * MB + 100_000};
    int size = sizes[random.nextInt(sizes.length)];
    return Fixtures.bytes(random.nextLong(), Math.max(0, size + random.nextInt(3) - 1));
  }

  private byte[] stream(String path) throws IOException {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (GfsOutputStream out = gfs.create(path, CreateOptions.DEFAULTS.withOverwrite(true))) {
      do {
        byte[] bytes = someBytes();
        out.write(bytes);
        written.write(bytes);
        if (random.nextInt(3) == 0) {
          out.sync();
          assertThat(gfs.stat(path).length()).isEqualTo(written.size());
        }
      } while (random.nextInt(3) == 0);
    }
    return written.toByteArray();
  }

  private byte[] appendRecords(String path) {
    byte[] first = someBytes();
    byte[] second = someBytes();
    gfs.appender(path).append(first);
    if (random.nextBoolean()) {
      gfs.appender(path).append(second);
    } else {
      assertThat(gfs.appendOnce(path, "key" + random.nextLong(), second)).isTrue();
    }
    return Bytes.concat(first, second);
  }

  private byte[] overwrite(String path, byte[] old) throws IOException {
    int offset = random.nextInt(old.length + 1);
    byte[] bytes = someBytes();
    try (GfsOutputStream out = gfs.overwriteAt(path, offset)) {
      out.write(bytes);
    }
    byte[] changed = Arrays.copyOf(old, Math.max(old.length, offset + bytes.length));
    System.arraycopy(bytes, 0, changed, offset, bytes.length);
    return changed;
  }

  private void snapshot(String source, String target) {
    gfs.snapshot(source, target, true);
    Map<String, byte[]> copied = new HashMap<>(model.subMap(source + "/", source + "0"));
    model.subMap(target + "/", target + "0").clear();
    copied.forEach((path, bytes) -> model.put(target + path.substring(source.length()), bytes));
  }

  private void checkAll(String when) throws IOException {
    assertThat(Iterables.filter(gfs.walk(gfs.stat("/m")), entry -> !entry.isFolder()))
        .extracting(FileStatus::path)
        .containsExactlyElementsOf(model.keySet());
    for (String path : model.keySet()) {
      check(path, when);
    }
    assertThat(gfs.stat("/m").length())
        .isEqualTo(model.values().stream().mapToLong(bytes -> bytes.length).sum());
  }

  private void check(String path, String when) throws IOException {
    byte[] expected = model.get(path);
    Gfs reader = random.nextBoolean() ? gfs : direct;
    assertThat(Arrays.mismatch(reader.read(path), expected))
        .as("%s, %s, seed %d", path, when, SEED)
        .isEqualTo(-1);
    int offset = random.nextInt(expected.length + 1);
    byte[] part = new byte[random.nextInt(expected.length - offset + 1)];
    try (GfsInputStream in = reader.open(path)) {
      in.readFully(offset, part, 0, part.length);
    }
    assertThat(Arrays.mismatch(part, 0, part.length, expected, offset, offset + part.length))
        .isEqualTo(-1);
  }
}
