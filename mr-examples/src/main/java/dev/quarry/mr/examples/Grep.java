package dev.quarry.mr.examples;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.Mapper;
import dev.quarry.mr.None;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;

/** Keeps the lines that match the parameter {@code pattern}: in order, or sorted by reducers. */
public final class Grep implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    LinePattern pattern = new LinePattern(context.requiredParam("pattern"));
    Mapper<Bytes, Bytes, None> filter =
        (line, out) -> {
          if (pattern.occursIn(line)) {
            out.emit(line, None.NONE);
          }
        };
    Job.Source<Bytes> lines = Job.read(new LineInput(context.inputs()));
    TextOutput<Bytes, None> output = new TextOutput<>(context.output());
    return context.reducers().orElse(0) == 0
        ? lines.mapOnly(filter, output)
        : lines.map(Codecs.BYTES, Codecs.NONE, filter).write(output);
  }
}
