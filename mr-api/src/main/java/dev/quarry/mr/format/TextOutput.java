package dev.quarry.mr.format;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Committer;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.None;
import dev.quarry.mr.OutputFormat;
import dev.quarry.mr.RecordWriter;
import java.io.IOException;

/**
 * Writes {@code key<TAB>value} lines, or the key alone if the value is {@link None}. {@link Bytes}
 * are written as they are, and anything else as its {@code toString()} in UTF-8.
 */
public record TextOutput<K, V>(String folder) implements OutputFormat<K, V> {
  @Override
  public RecordWriter<K, V> open(JobContext context) {
    return new PartWriter<>(folder, context) {
      @Override
      public void emit(K key, V value) throws IOException {
        write(text(key));
        if (value != None.NONE) {
          write('\t');
          write(text(value));
        }
        write('\n');
      }
    };
  }

  @Override
  public Committer committer(JobContext context) {
    return context.storage().outputFolder(folder, context);
  }

  private static Bytes text(Object field) {
    return field instanceof Bytes bytes ? bytes : Bytes.of(field.toString());
  }
}
