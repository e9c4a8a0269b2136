package dev.quarry.bench.inputs;

import dev.quarry.bench.harness.Sandbox;
import dev.quarry.common.settings.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Local files, each generated once, when a benchmark first needs it. */
public final class Inputs {
  /** A file or a folder, and the digest of its rows or lines. */
  public record Data(Path path, Digest digest) {}

  private static final int SMALL_FILES = 5000;
  private static final int SMALL_FILE_BYTES = 16_000;

  private final Sandbox sandbox;
  private final Map<String, Text> texts = new HashMap<>();
  private final Map<String, Data> data = new HashMap<>();

  public Inputs(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  public Text largeText() throws Exception {
    return once(texts, "large.txt", file -> Text.generate(file, sandbox.scaled(Units.GB)));
  }

  public Text smallText() throws Exception {
    return once(texts, "small.txt", file -> Text.generate(file, sandbox.scaled(1_000_000)));
  }

  /** TeraSort's rows: 100 random bytes each, of which the first ten are the key. */
  public Data rows(int gigabytes) throws Exception {
    long rows = sandbox.scaled(gigabytes * 10_000_000L);
    return once(data, "rows-" + gigabytes + "gb", file -> writeRows(file, rows));
  }

  /** A folder of small files of one line each. */
  public Data smallFiles() throws Exception {
    return once(data, "small-files", this::writeSmallFiles);
  }

  private interface Generator<T> {
    T generate(Path path) throws IOException;
  }

  private <T> T once(Map<String, T> made, String name, Generator<T> generator) throws Exception {
    T input = made.get(name);
    if (input == null) {
      input = generator.generate(sandbox.folder().resolve(name));
      made.put(name, input);
    }
    return input;
  }

  private static Data writeRows(Path file, long count) throws IOException {
    Digest.Builder digest = new Digest.Builder();
    SplittableRandom random = new SplittableRandom(count);
    byte[] rows = new byte[Digest.ROW_BYTES * 10_000];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (long left = count * Digest.ROW_BYTES; left > 0; left -= rows.length) {
        int length = (int) Math.min(left, rows.length);
        random.nextBytes(rows);
        for (int at = 0; at < length; at += Digest.ROW_BYTES) {
          digest.add(rows, at, Digest.ROW_BYTES);
        }
        out.write(rows, 0, length);
      }
    }
    return new Data(file, digest.build());
  }

  private Data writeSmallFiles(Path folder) throws IOException {
    Files.createDirectories(folder);
    Digest.Builder digest = new Digest.Builder();
    SplittableRandom random = new SplittableRandom(1);
    byte[] bytes = new byte[SMALL_FILE_BYTES];
    for (long i = 0; i < sandbox.scaled(SMALL_FILES); i++) {
      random.nextBytes(bytes);
      String line = Base64.getEncoder().encodeToString(bytes).substring(0, SMALL_FILE_BYTES - 1);
      digest.add(line);
      Files.writeString(folder.resolve("file-" + i), line + "\n");
    }
    return new Data(folder, digest.build());
  }
}
