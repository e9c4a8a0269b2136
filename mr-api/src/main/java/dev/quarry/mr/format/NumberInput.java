package dev.quarry.mr.format;

import dev.quarry.common.settings.Units;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.InputFormat;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Split;
import dev.quarry.mr.protocol.JobLimits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The numbers from 0 up to, not including, {@code count}, for jobs that make their own data.
 *
 * @param bytesEach how much data a number stands for, which sizes the splits
 */
public record NumberInput(long count, int bytesEach) implements InputFormat<Long> {
  @Override
  public List<Split> split(JobContext context, OptionalLong size) {
    long perSplit = Math.max(1, size.orElse(64L * Units.MB) / bytesEach);
    JobLimits.checkMaps(count / perSplit);
    List<Split> splits = new ArrayList<>();
    for (long first = 0; first < count; first += perSplit) {
      long end = Math.min(count, first + perSplit);
      Bytes detail = new BytesBuilder().appendLong(first).appendLong(end).view();
      splits.add(new Split("numbers from " + first, (end - first) * bytesEach, List.of(), detail));
    }
    return splits;
  }

  @Override
  public RecordReader<Long> open(JobContext context, Split split) {
    ByteBuffer detail = ByteBuffer.wrap(split.detail().toArray());
    return new RecordReader<>() {
      private final long end = detail.getLong(Long.BYTES);
      private long next = detail.getLong(0);

      @Override
      public @Nullable Long next() {
        return next < end ? next++ : null;
      }

      @Override
      public String position() {
        return "number " + (next - 1);
      }

      @Override
      public void close() {}
    };
  }
}
