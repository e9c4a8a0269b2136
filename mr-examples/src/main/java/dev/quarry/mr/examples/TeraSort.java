package dev.quarry.mr.examples;

import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.None;
import dev.quarry.mr.format.FixedSizeInput;
import dev.quarry.mr.format.RawOutput;

/** Sorts 100-byte records. Each starts with its key, so whole records sort as their keys do. */
public final class TeraSort implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    return Job.read(new FixedSizeInput(context.inputs(), TeraGen.RECORD_BYTES))
        .map(Codecs.BYTES, Codecs.NONE, (record, out) -> out.emit(record, None.NONE))
        .partitionByRange()
        .write(new RawOutput(context.output()));
  }
}
