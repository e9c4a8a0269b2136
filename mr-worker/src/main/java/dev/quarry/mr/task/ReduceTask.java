package dev.quarry.mr.task;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Codec;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.sort.Merger;
import dev.quarry.mr.sort.Records;
import dev.quarry.mr.sort.UnreadableRunException;
import dev.quarry.mr.task.Site.MapRun;
import java.io.IOException;
import java.util.List;

/** Merges one partition of every map's output, and reduces it into the job's output. */
final class ReduceTask {
  private ReduceTask() {}

  static void run(Job.Shuffled<?> job, TaskContext context) throws Exception {
    List<MapRun> inputs = context.site.gatherMapOutputs(context::progress);
    context.result.setDigest(inputs.stream().mapToLong(input -> input.source().getDigest()).sum());
    Merger merger = new Merger(context.workspace(), job.shuffle().sortOrder());
    try (Records records = merger.merge(inputs.stream().map(MapRun::run).toList())) {
      if (job instanceof Job.Reduced<?, ?, ?, ?, ?> reduced) {
        reduce(reduced, records, context);
      } else {
        copy((Job.Sorted<?, ?, ?>) job, records, context);
      }
    } catch (UnreadableRunException e) {
      inputs.stream()
          .filter(input -> input.run().equals(e.run()))
          .forEach(input -> context.result.addLostInputs(input.source()));
      throw e;
    }
  }

  private static <K, V> void copy(Job.Sorted<?, K, V> job, Records records, TaskContext context)
      throws IOException {
    Codec<K> keys = job.shuffle().keys();
    Codec<V> values = job.shuffle().values();
    try (TaskOutput<K, V> out = new TaskOutput<>(job.output(), context)) {
      while (records.next()) {
        out.emit(keys.decode(records.key()), values.decode(records.value()));
      }
      out.finish();
    }
  }

  private static <K, V, L, W> void reduce(
      Job.Reduced<?, K, V, L, W> job, Records records, TaskContext context) throws Exception {
    Shuffle<?, K, V> shuffle = job.shuffle();
    Groups<V> groups = new Groups<>(records, shuffle.values(), shuffle.grouping(), context);
    long count = 0;
    try (TaskOutput<L, W> out = new TaskOutput<>(job.output(), context)) {
      context.position = () -> describe(shuffle.keys(), groups.key());
      for (; groups.nextGroup(); count++) {
        job.reducer().reduce(shuffle.keys().decode(groups.key()), groups, out);
      }
      context.position = () -> "";
      job.reducer().finish(out);
      out.finish();
    } finally {
      groups.rethrowReadFailure();
    }
    context.counter("reduce.keys").add(count);
  }

  /** Shows a key as text, unless only the job's own code, which may be what failed, could. */
  private static String describe(Codec<?> keys, Bytes key) {
    if (keys == Codecs.BYTES || keys == Codecs.STRING) {
      return "the key " + key.slice(0, Math.min(key.length(), 100));
    }
    return keys == Codecs.LONG && key.length() > 0 ? "the key " + keys.decode(key) : "";
  }
}
