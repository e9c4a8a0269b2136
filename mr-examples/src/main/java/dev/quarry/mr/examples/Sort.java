package dev.quarry.mr.examples;

import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.None;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;

/** Sorts lines by their unsigned bytes. */
public final class Sort implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    return Job.read(new LineInput(context.inputs()))
        .map(Codecs.BYTES, Codecs.NONE, (line, out) -> out.emit(line, None.NONE))
        .partitionByRange()
        .write(new TextOutput<>(context.output()));
  }
}
