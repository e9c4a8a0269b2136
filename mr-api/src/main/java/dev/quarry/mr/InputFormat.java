package dev.quarry.mr;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** Cuts a job's input into splits, and reads the records of one. */
public interface InputFormat<I> {
  /** Returns splits that hold each record exactly once, of about {@code size} bytes if given. */
  List<Split> split(JobContext context, OptionalLong size) throws IOException;

  RecordReader<I> open(JobContext context, Split split) throws IOException;
}
