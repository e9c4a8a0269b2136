package dev.quarry.it.job.user;

import dev.quarry.mr.Job;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.None;
import dev.quarry.mr.format.LineInput;
import dev.quarry.mr.format.TextOutput;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** Copies lines, and obeys those that name a way to fail. With the parameter "once", just once. */
public final class Unreliable implements JobDefinition {
  @Override
  public Job<?> define(JobContext context) {
    Optional<Path> marks = context.param("once").map(Path::of);
    return Job.read(new LineInput(context.inputs()))
        .mapOnly(
            (line, out) -> {
              out.emit(line, None.NONE);
              String order = line.toString();
              if (marks.isEmpty() || marks.get().resolve(order).toFile().createNewFile()) {
                obey(order);
              }
            },
            new TextOutput<>(context.output()));
  }

  private static void obey(String order) throws InterruptedException {
    switch (order) {
      case "throw" -> throw new IllegalStateException("as ordered");
      case "exit" -> System.exit(3);
      case "hang" -> new CountDownLatch(1).await();
      case "hoard" -> System.out.println(new long[1 << 28].length);
      default -> {}
    }
  }
}
