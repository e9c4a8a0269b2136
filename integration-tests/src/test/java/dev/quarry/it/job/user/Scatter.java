package dev.quarry.it.job.user;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.mr.Codecs;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.None;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends each line to a random reducer, so no map gives the same output twice. Every reducer but the
 * first waits until the file named by the parameter "gate" exists.
 */
public final class Scatter implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    Path gate = Path.of(context.requiredParam("gate"));
    return Job.read(new LineInput(context.inputs()))
        .map(Codecs.BYTES, Codecs.NONE, (line, out) -> out.emit(line, None.NONE))
        .partitionBy((key, reducers) -> ThreadLocalRandom.current().nextInt(reducers))
        .reduce(
            (line, copies, out) -> {
              while (context.task() > 0 && !Files.exists(gate)) {
                LockSupport.parkNanos(MILLISECONDS.toNanos(20));
              }
              out.emit(line, None.NONE);
            },
            new TextOutput<>(context.output()));
  }
}
