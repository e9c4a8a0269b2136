package dev.quarry.mr.format;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.InputFormat;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Split;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/**
 * The lines of text files, as bytes, without their LF or CRLF and without a file's byte-order mark.
 *
 * @param paths files, folders or globs
 */
public record LineInput(List<String> paths) implements InputFormat<Bytes> {
  @Override
  public List<Split> split(JobContext context, OptionalLong size) {
    return FileSplits.cut(context.storage(), FileSplits.files(context.storage(), paths), size);
  }

  @Override
  public RecordReader<Bytes> open(JobContext context, Split split) throws IOException {
    return new LineReader(context.storage(), FileRange.of(split));
  }
}
