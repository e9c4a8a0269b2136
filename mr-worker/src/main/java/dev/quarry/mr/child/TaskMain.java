package dev.quarry.mr.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.common.Threads;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.sort.Memory;
import dev.quarry.mr.task.TaskRunner;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a task JVM. It takes assignments on standard input, one at a time, and answers
 * on standard output. When its input ends, its worker is gone, and it halts.
 */
public final class TaskMain {
  /** Long enough to carry the buffers from one job of a script to the next. */
  private static final Duration TRIM_AFTER = Duration.ofSeconds(3);

  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);

  /** The heap that the engine's classes and connections need, whatever the task. */
  private static final long BASE_HEAP = 8L * Units.MB;

  private final EventPipe events;
  private final ScheduledExecutorService taskThread = Threads.timer("task");
  private final AtomicBoolean progressed = new AtomicBoolean();
  private final ClusterAccess cluster = new ClusterAccess();
  private @Nullable Memory memory;
  private @Nullable Future<?> trim;

  private TaskMain(EventPipe events) {
    this.events = events;
  }

  public static void main(String[] args) throws IOException {
    InputStream assignments = System.in;
    EventPipe events = new EventPipe(new FileOutputStream(FileDescriptor.out));
    PrintStream log = new PrintStream(events.log(), false, UTF_8);
    System.setIn(InputStream.nullInputStream());
    System.setOut(log);
    System.setErr(log);
    try {
      new TaskMain(events).serve(assignments);
    } finally {
      halt();
    }
  }

  /** Ends this process and all that it started, whatever their threads are doing. */
  static void halt() {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve(InputStream assignments) throws IOException {
    Threads.repeat(
        Threads.timer("progress"),
        PROGRESS_INTERVAL,
        () -> events.flush(progressed.getAndSet(false)));
    while (true) {
      Assignment assignment = Assignment.parseDelimitedFrom(assignments);
      if (assignment == null) {
        return;
      }
      progressed.set(true);
      CompletableFuture.runAsync(() -> run(assignment), taskThread)
          .exceptionally(
              thrown -> {
                try {
                  thrown.printStackTrace();
                  events.flush(false);
                } finally {
                  halt();
                }
                return null;
              });
    }
  }

  private void run(Assignment assignment) {
    if (trim != null) {
      trim.cancel(false);
    }
    if (memory == null) {
      // The rest is for the job's own objects, and for records that are larger than usual.
      memory = new Memory((assignment.getTask().getJob().getMemory() - BASE_HEAP) / 3);
    }
    Memory kept = memory;
    TaskResult result =
        TaskRunner.run(
            assignment.getTask(), new ClusterSite(assignment, cluster, kept), progressed);
    events.sendResult(result);
    trim = taskThread.schedule(() -> giveBack(kept), TRIM_AFTER.toMillis(), MILLISECONDS);
  }

  /** The JVM is started with flags that make a full collection shrink the heap. */
  private static void giveBack(Memory memory) {
    memory.trim();
    System.gc();
  }
}
