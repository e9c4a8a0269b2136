package dev.quarry.mr.task;

import dev.quarry.mr.Emitter;
import dev.quarry.mr.OutputFormat;
import dev.quarry.mr.RecordWriter;
import java.io.Closeable;
import java.io.IOException;

/** An attempt's share of the job's output, counted. */
final class TaskOutput<K, V> implements Emitter<K, V>, Closeable {
  private final RecordWriter<K, V> writer;
  private final TaskContext context;
  private long records;

  TaskOutput(OutputFormat<K, V> format, TaskContext context) throws IOException {
    this.writer = format.open(context);
    this.context = context;
  }

  @Override
  public void emit(K key, V value) throws IOException {
    writer.emit(key, value);
    context.progress();
    records++;
  }

  void finish() throws IOException {
    context.result.setReceipt(Wire.bytes(writer.finish()));
    context.counter("output.records").add(records);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
