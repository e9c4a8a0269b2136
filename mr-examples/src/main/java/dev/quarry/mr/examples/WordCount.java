package dev.quarry.mr.examples;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.Codecs;
import dev.quarry.mr.Combiner;
import dev.quarry.mr.Emitter;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;
import java.io.IOException;

/** Counts the words between ASCII white space. */
public final class WordCount implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    return Job.read(new LineInput(context.inputs()))
        .map(Codecs.BYTES, Codecs.LONG, WordCount::map)
        .combine(Combiner.SUM)
        .reduce(WordCount::reduce, new TextOutput<>(context.output()));
  }

  static void map(Bytes line, Emitter<Bytes, Long> out) throws IOException {
    for (Bytes word : line.words()) {
      out.emit(word, 1L);
    }
  }

  static void reduce(Bytes word, Iterable<Long> counts, Emitter<Bytes, Long> out)
      throws IOException {
    long total = 0;
    for (long count : counts) {
      total += count;
    }
    out.emit(word, total);
  }
}
