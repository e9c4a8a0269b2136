package dev.quarry.it.job.user;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;
import java.util.Comparator;
import java.util.concurrent.atomic.LongAdder;

/** Turns "city degrees" lines into each city's hottest readings, as many as its argument says. */
public final class HottestDays implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    int wanted = Integer.parseInt(context.args().get(0));
    LongAdder readings = context.counter("readings");
    return Job.read(new LineInput(context.inputs()))
        .map(
            Codecs.STRING,
            Codecs.LONG,
            (line, out) -> {
              out.emit(line.toString(), degrees(line));
              readings.increment();
            })
        .partitionBy((key, reducers) -> key.startsWith("o") ? reducers - 1 : 0)
        .sortBy(Comparator.comparing(HottestDays::city).thenComparingLong(key -> -degrees(key)))
        .groupBy(Comparator.comparing(HottestDays::city))
        .reduce(
            (key, values, out) -> {
              System.out.println("reducing " + key);
              out.emit(city(Bytes.of(key)), Lists.newArrayList(Iterables.limit(values, wanted)));
            },
            new TextOutput<>(context.output()));
  }

  private static Bytes city(Bytes line) {
    return line.slice(0, line.indexOf(' '));
  }

  private static long degrees(Bytes line) {
    return Long.parseLong(line.slice(line.indexOf(' ') + 1, line.length()).toString());
  }
}
