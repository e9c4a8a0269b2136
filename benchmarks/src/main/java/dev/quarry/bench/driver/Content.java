package dev.quarry.bench.driver;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

/** Endless bytes that do not compress, and whose period divides no block's size. */
public final class Content {
  public static final int MIB = 1 << 20;
  private static final int PERIOD = 1_000_003;
  private static final byte[] BYTES = generate();

  private Content() {}

  /** Writes the bytes at a position, up to a MiB of them. */
  public static void write(FileClient.Sink out, long position, int length) throws IOException {
    out.write(BYTES, (int) (position % PERIOD), length);
  }

  public static void check(byte[] read, long position, int length) {
    int from = (int) (position % PERIOD);
    Driver.check(Arrays.equals(read, 0, length, BYTES, from, from + length), "read wrong bytes");
  }

  public static void writeFile(FileClient files, String path, long length) throws IOException {
    try (FileClient.Sink out = files.create(path)) {
      for (long at = 0; at < length; at += MIB) {
        write(out, at, (int) Math.min(MIB, length - at));
      }
    }
  }

  public static void checkFile(FileClient files, String path, long length) throws IOException {
    byte[] buffer = new byte[MIB];
    try (FileClient.Source in = files.open(path)) {
      for (long at = 0; at < length; at += MIB) {
        if (length - at < MIB) {
          buffer = new byte[(int) (length - at)];
        }
        in.readNext(buffer);
        check(buffer, at, buffer.length);
      }
    }
    Driver.checkEqual("the length of " + path, length, files.length(path));
  }

  private static byte[] generate() {
    byte[] period = new byte[PERIOD];
    new Random(1).nextBytes(period);
    byte[] bytes = new byte[PERIOD + MIB];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = period[i % PERIOD];
    }
    return bytes;
  }
}
