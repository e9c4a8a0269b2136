package dev.quarry.mr;

import java.io.IOException;

/** Stores a job's pairs out of sight, for its committer to publish. */
public interface OutputFormat<K, V> {
  /** Opens the running attempt's output. Other attempts at the task may be writing theirs. */
  RecordWriter<K, V> open(JobContext context) throws IOException;

  Committer committer(JobContext context);
}
