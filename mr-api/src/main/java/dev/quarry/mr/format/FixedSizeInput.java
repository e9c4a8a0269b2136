package dev.quarry.mr.format;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.FileStatus;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.InputFormat;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Split;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Files that are rows of records of one size.
 *
 * @param paths files, folders or globs
 */
public record FixedSizeInput(List<String> paths, int recordSize) implements InputFormat<Bytes> {
  public FixedSizeInput {
    checkArgument(recordSize > 0, "a record needs at least one byte");
  }

  @Override
  public List<Split> split(JobContext context, OptionalLong size) {
    List<FileStatus> files = FileSplits.files(context.storage(), paths);
    for (FileStatus file : files) {
      if (file.length() % recordSize != 0) {
        throw new QuarryException(
            ErrorCode.INVALID_ARGUMENT,
            file.path() + " is not a whole number of " + recordSize + "-byte records");
      }
    }
    return FileSplits.cut(context.storage(), files, size);
  }

  @Override
  public RecordReader<Bytes> open(JobContext context, Split split) throws IOException {
    FileRange range = FileRange.of(split);
    long first = range.start() + Math.floorMod(-range.start(), recordSize);
    return new WindowReader(context.storage(), range, first) {
      @Override
      public @Nullable Bytes next() throws IOException {
        if (!startRecord()) {
          return null;
        }
        while (limit - position < recordSize) {
          checkState(fill(), "the file ends within a record");
        }
        position += recordSize;
        return record.set(window, position - recordSize, recordSize);
      }
    };
  }
}
