package dev.quarry.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.bench.driver.Driver;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Sums up a collection of records, whatever their order. */
public record Digest(long records, long checksum) {
  static final int ROW_BYTES = 100;
  private static final int KEY_BYTES = 10;

  static final class Builder {
    private final CRC32C crc = new CRC32C();
    private long records;
    private long checksum;

    void add(byte[] bytes, int offset, int length) {
      crc.reset();
      crc.update(bytes, offset, length);
      checksum += crc.getValue();
      records++;
    }

    void add(String line) {
      byte[] bytes = line.getBytes(UTF_8);
      add(bytes, 0, bytes.length);
    }

    Digest build() {
      return new Digest(records, checksum);
    }
  }

  public static Digest ofLines(InputStream in) {
    Builder digest = new Builder();
    new BufferedReader(new InputStreamReader(in, UTF_8)).lines().forEach(digest::add);
    return digest.build();
  }

  /** Fails unless the rows are whole and in the order of their keys. */
  public static Digest ofSortedRows(InputStream in) throws IOException {
    Builder digest = new Builder();
    byte[] rows = new byte[ROW_BYTES * 10_000];
    byte[] lastKey = new byte[KEY_BYTES];
    for (int length; (length = in.readNBytes(rows, 0, rows.length)) > 0; ) {
      Driver.check(length % ROW_BYTES == 0, "the last row is cut short");
      for (int at = 0; at < length; at += ROW_BYTES) {
        int order = Arrays.compareUnsigned(lastKey, 0, KEY_BYTES, rows, at, at + KEY_BYTES);
        Driver.check(order <= 0, "the rows are out of order");
        System.arraycopy(rows, at, lastKey, 0, KEY_BYTES);
        digest.add(rows, at, ROW_BYTES);
      }
    }
    return digest.build();
  }
}
