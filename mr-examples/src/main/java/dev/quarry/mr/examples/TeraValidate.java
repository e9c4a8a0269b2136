package dev.quarry.mr.examples;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Emitter;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.Mapper;
import dev.quarry.mr.Reducer;
import dev.quarry.mr.format.FixedSizeInput;
import dev.quarry.mr.format.TextOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * Fails unless 100-byte records are in the order of their keys. It writes how many there are, and a
 * checksum that ignores their order. With the parameter {@code order=any} it takes any order, which
 * gives the checksum of a sort's input.
 */
public final class TeraValidate implements JobDefinition {
  /** What a map found, and its first and last key. */
  private record Summary(long rows, long checksum, Bytes first, Bytes last) {
    static Summary decode(Bytes bytes) {
      ByteBuffer numbers = ByteBuffer.wrap(bytes.toArray());
      int last = bytes.length() - TeraGen.KEY_BYTES;
      return new Summary(
          numbers.getLong(),
          numbers.getLong(),
          bytes.slice(2 * Long.BYTES, last).copy(),
          bytes.slice(last, bytes.length()).copy());
    }

    Bytes encode() {
      return new BytesBuilder()
          .appendLong(rows)
          .appendLong(checksum)
          .append(first)
          .append(last)
          .view();
    }
  }

  private final BytesBuilder previous = new BytesBuilder();
  private boolean ordered;
  private long rows;
  private long checksum;

  @Override
  public Job<?> define(JobContext context) {
    ordered = !context.param("order").orElse("").equals("any");
    return Job.read(new FixedSizeInput(context.inputs(), TeraGen.RECORD_BYTES))
        .map(Codecs.LONG, Codecs.BYTES, new CheckSplit(context.task()))
        .reducers(1)
        .reduce(new CheckSeams(), new TextOutput<>(context.output()));
  }

  private void advanceTo(Bytes key, String problem) {
    if (ordered && previous.view().compareTo(key) > 0) {
      throw new QuarryException(ErrorCode.PRECONDITION_FAILED, problem);
    }
    previous.clear().append(key);
  }

  private final class CheckSplit implements Mapper<Bytes, Long, Bytes> {
    private final long split;
    private final CRC32 crc = new CRC32();
    private Bytes first = new Bytes();

    CheckSplit(long split) {
      this.split = split;
    }

    @Override
    public void map(Bytes record, Emitter<Long, Bytes> out) {
      Bytes key = record.slice(0, TeraGen.KEY_BYTES);
      advanceTo(key, "a record is out of order");
      if (rows++ == 0) {
        first = key.copy();
      }
      crc.reset();
      crc.update(record.array(), record.offset(), record.length());
      checksum += crc.getValue();
    }

    @Override
    public void finish(Emitter<Long, Bytes> out) throws IOException {
      if (rows > 0) {
        out.emit(split, new Summary(rows, checksum, first, previous.view()).encode());
      }
    }
  }

  private final class CheckSeams implements Reducer<Long, Bytes, String, String> {
    @Override
    public void reduce(Long split, Iterable<Bytes> values, Emitter<String, String> out) {
      Summary summary = Summary.decode(values.iterator().next());
      advanceTo(summary.first(), "the first record of split " + split + " is out of order");
      previous.clear().append(summary.last());
      rows += summary.rows();
      checksum += summary.checksum();
    }

    @Override
    public void finish(Emitter<String, String> out) throws IOException {
      out.emit("rows", Long.toString(rows));
      out.emit("checksum", Long.toHexString(checksum));
    }
  }
}
