package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Partitions and sorts any amount of records into one file with a run per partition. */
public final class Sorter implements RecordSink, AutoCloseable {
  /** What was sorted. Equal input under an equal budget gives an equal digest. */
  public record Summary(long records, long bytes, int spills, long digest) {}

  private final Workspace workspace;
  private final int partitions;
  private final ToIntFunction<Bytes> partitioner;
  private final @Nullable Comparator<Bytes> order;
  private final SortBuffer buffer;
  private final List<Path> spills = new ArrayList<>();
  private long records;

  /** Buffers up to {@code budget} bytes. A null order is that of unsigned bytes. */
  public Sorter(
      Workspace workspace,
      long budget,
      int partitions,
      ToIntFunction<Bytes> partitioner,
      @Nullable Comparator<Bytes> order) {
    this.workspace = workspace;
    this.partitions = partitions;
    this.partitioner = partitioner;
    this.order = order;
    this.buffer = new SortBuffer(workspace.memory(), budget);
  }

  @Override
  public void add(Bytes key, Bytes value) throws IOException {
    records++;
    if (!buffer.add(partitions == 1 ? 0 : partitioner.applyAsInt(key), key, value)) {
      spill();
    }
  }

  /** Writes all that was added to a new file. */
  public Summary finish(Path file) throws IOException {
    try (RunFileWriter out = new RunFileWriter(file, partitions, workspace.memory())) {
      if (spills.isEmpty()) {
        buffer.drainTo(out, partitions, order);
      } else {
        mergeSpills(out);
      }
      long bytes = out.finish().stream().mapToLong(Run::length).sum();
      return new Summary(records, bytes, spills.size(), out.digest());
    }
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void spill() throws IOException {
    Path file = workspace.newFile();
    try (RunFileWriter out = new RunFileWriter(file, partitions, workspace.memory())) {
      buffer.drainTo(out, partitions, order);
      out.finish();
    }
    spills.add(file);
    workspace.progress().run();
  }

  private void mergeSpills(RunFileWriter out) throws IOException {
    if (!buffer.isEmpty()) {
      spill();
    }
    Merger merger = new Merger(workspace, order);
    for (int partition = 0; partition < partitions; partition++) {
      List<Run> runs = new ArrayList<>();
      for (Path spill : spills) {
        runs.add(RunFile.locate(spill, partition));
      }
      merger.mergeInto(out, runs);
    }
  }
}
