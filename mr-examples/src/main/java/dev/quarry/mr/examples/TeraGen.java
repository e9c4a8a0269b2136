package dev.quarry.mr.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.Emitter;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.None;
import dev.quarry.mr.format.NumberInput;
import dev.quarry.mr.format.RawOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Writes as many records as the parameter {@code rows} says, in the Sort Benchmark's layout: a
 * 10-byte random key, the row's number in hex, and filler. A record depends only on its number.
 */
public final class TeraGen implements JobDefinition {
  static final int RECORD_BYTES = 100;
  static final int KEY_BYTES = 10;

  private static final byte[] HEX = "0123456789ABCDEF".getBytes(UTF_8);
  private static final int ROW_END = 44;
  private static final int FILLER = 48;

  private final ByteBuffer record = ByteBuffer.allocate(RECORD_BYTES);
  private final Bytes view = Bytes.of(record.array());

  @Override
  public Job<?> define(JobContext context) {
    Long rows = Longs.tryParse(context.requiredParam("rows"));
    if (rows == null || rows < 0) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "rows must be a number from 0 up");
    }
    Arrays.fill(record.array(), (byte) '0');
    record.putShort(KEY_BYTES, (short) 0x0011);
    record.putInt(ROW_END, 0x8899aabb).putInt(RECORD_BYTES - Integer.BYTES, 0xccddeeff);
    return Job.read(new NumberInput(rows, RECORD_BYTES))
        .mapOnly(this::generate, new RawOutput(context.output()));
  }

  private void generate(long row, Emitter<Bytes, None> out) throws IOException {
    SplittableRandom random = new SplittableRandom(row);
    record.putLong(0, random.nextLong());
    long rest = random.nextLong();
    record.putShort(Long.BYTES, (short) (rest >>> 48));
    for (int digit = 0; digit < 16; digit++) {
      record.put(ROW_END - 1 - digit, HEX[(int) (row >>> (4 * digit)) & 15]);
    }
    for (int digit = 0; digit < 12; digit++) {
      record.putInt(FILLER + 4 * digit, 0x01010101 * HEX[(int) (rest >>> (4 * digit)) & 15]);
    }
    out.emit(view, None.NONE);
  }
}
