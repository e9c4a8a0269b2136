package dev.quarry.mr.task;

import dev.quarry.mr.Emitter;
import dev.quarry.mr.InputFormat;
import dev.quarry.mr.Job;
import dev.quarry.mr.Mapper;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Shuffle;
import dev.quarry.mr.Split;
import dev.quarry.mr.proto.Plan;
import dev.quarry.mr.sort.Collector;
import dev.quarry.mr.sort.Memory;
import dev.quarry.mr.sort.Sorter;

/** Maps one split, into a sorted file for the reducers or straight into the job's output. */
final class MapTask {
  private MapTask() {}

  static <I> void run(Job<I> job, TaskContext context) throws Exception {
    if (job instanceof Job.MapOnly<I, ?, ?> mapOnly) {
      write(mapOnly, context);
    } else {
      sort(((Job.Shuffled<I>) job).shuffle(), context);
    }
  }

  private static <I, K, V> void write(Job.MapOnly<I, K, V> job, TaskContext context)
      throws Exception {
    try (TaskOutput<K, V> out = new TaskOutput<>(job.output(), context)) {
      map(job.input(), job.mapper(), out, context);
      out.finish();
    }
  }

  private static <I, K, V> void sort(Shuffle<I, K, V> shuffle, TaskContext context)
      throws Exception {
    Plan plan = context.task.getPlan();
    Memory memory = context.site.memory();
    long combinerBudget = shuffle.combiner() == null ? 0 : memory.budget() / 3;
    try (Sorter sorter =
        new Sorter(
            context.workspace(),
            memory.budget() - combinerBudget,
            plan.getReducers(),
            Partitioners.of(shuffle, plan),
            shuffle.sortOrder())) {
      Collector<K, V> collector =
          Collector.create(
              shuffle.keys(), shuffle.values(), shuffle.combiner(), sorter, memory, combinerBudget);
      map(shuffle.input(), shuffle.mapper(), collector, context);
      collector.finish();
      Sorter.Summary summary = sorter.finish(context.site.mapOutputFile());
      context.counter("shuffle.records").add(summary.records());
      context.counter("shuffle.bytes").add(summary.bytes());
      context.counter("shuffle.spills").add(summary.spills());
      // Reducers add up their maps' digests, so each must also depend on which map it is.
      context.result.setDigest(summary.digest() * (2L * context.task() + 1));
    }
  }

  private static <I, K, V> void map(
      InputFormat<I> input, Mapper<I, K, V> mapper, Emitter<K, V> out, TaskContext context)
      throws Exception {
    Split split = Wire.split(context.task.getSplit());
    long records = 0;
    try (RecordReader<I> reader = input.open(context, split)) {
      context.position = reader::position;
      for (I record = reader.next(); record != null; record = reader.next()) {
        mapper.map(record, out);
        context.progress();
        records++;
      }
    }
    context.position = split::name;
    mapper.finish(out);
    context.counter("input.records").add(records);
    context.counter("input.bytes").add(split.bytes());
  }
}
