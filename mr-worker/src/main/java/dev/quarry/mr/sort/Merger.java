package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges any number of sorted runs, going through disk if too many to read at once. */
public final class Merger {
  /** Each open run takes a file descriptor. */
  private static final int MAX_FAN_IN = 500;

  private final Workspace workspace;
  private final @Nullable Comparator<Bytes> order;
  private final int fanIn;

  /** A null order is that of unsigned bytes. */
  public Merger(Workspace workspace, @Nullable Comparator<Bytes> order) {
    this.workspace = workspace;
    this.order = order;
    long pages = workspace.memory().budget() / Arena.PAGE_SIZE;
    this.fanIn = (int) Math.max(2, Math.min(MAX_FAN_IN, pages - 1));
  }

  public Records merge(List<Run> runs) throws IOException {
    Queue<Run> shortestFirst = new PriorityQueue<>(Comparator.comparingLong(Run::length));
    List<Run> remaining = new ArrayList<>(runs);
    remaining.removeIf(run -> run.length() == 0);
    if (remaining.size() > fanIn) {
      shortestFirst.addAll(remaining);
      while (shortestFirst.size() > fanIn) {
        int count = Math.min(fanIn, shortestFirst.size() - fanIn + 1);
        shortestFirst.add(
            mergeToDisk(Stream.generate(shortestFirst::remove).limit(count).toList()));
      }
      remaining = List.copyOf(shortestFirst);
    }
    return new Tournament(remaining, order, workspace.memory());
  }

  /** Writes the merged runs as the next run of {@code out}. */
  void mergeInto(RunFileWriter out, List<Run> runs) throws IOException {
    try (Records merged = merge(runs)) {
      while (merged.next()) {
        out.add(merged.key(), merged.value());
        workspace.progress().run();
      }
    }
    out.endRun();
  }

  private Run mergeToDisk(List<Run> runs) throws IOException {
    try (RunFileWriter out = new RunFileWriter(workspace.newFile(), 1, workspace.memory())) {
      mergeInto(out, runs);
      return out.finish().get(0);
    }
  }
}
