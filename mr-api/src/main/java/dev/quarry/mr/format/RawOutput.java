package dev.quarry.mr.format;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Committer;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.None;
import dev.quarry.mr.OutputFormat;
import dev.quarry.mr.RecordWriter;
import java.io.IOException;

/** Writes the keys' bytes one after another, with nothing between them. */
public record RawOutput(String folder) implements OutputFormat<Bytes, None> {
  @Override
  public RecordWriter<Bytes, None> open(JobContext context) {
    return new PartWriter<>(folder, context) {
      @Override
      public void emit(Bytes key, None value) throws IOException {
        write(key);
      }
    };
  }

  @Override
  public Committer committer(JobContext context) {
    return context.storage().outputFolder(folder, context);
  }
}
