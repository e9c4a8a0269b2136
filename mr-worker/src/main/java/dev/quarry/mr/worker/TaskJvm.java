package dev.quarry.mr.worker;

import com.google.protobuf.ByteString;
import dev.quarry.common.Futures;
import dev.quarry.common.Threads;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.child.TaskMain;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.JvmKind;
import dev.quarry.mr.proto.TaskEvent;
import dev.quarry.mr.proto.TaskResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A child process that runs one attempt at a time. */
final class TaskJvm {
  /** Room outside the heap for network buffers, which a writer holds until they are synced. */
  private static final long DIRECT_MEMORY = 128L * Units.MB;

  private static final long MAX_YOUNG_HEAP = 16L * Units.MB;

  final JvmKind kind;
  private final Process process;
  private volatile TaskLog log = new TaskLog();

  /** Starts {@code java}, which is the command up to the main class. */
  TaskJvm(List<String> java, JvmKind kind, Path workingFolder) throws IOException {
    this.kind = kind;
    List<String> command = new ArrayList<>(java);
    command.addAll(options(kind.getMemory()));
    command.add(TaskMain.class.getName());
    process = new ProcessBuilder(command).directory(workingFolder.toFile()).start();
    Threads.factory("mr-task-stderr").newThread(this::drainErrors).start();
  }

  /** Returns the attempt's result, or null if the process ended without one. */
  @Nullable TaskResult run(Assignment assignment, TaskLog log, Runnable progress) {
    this.log = log;
    try {
      assignment.writeDelimitedTo(process.getOutputStream());
      process.getOutputStream().flush();
      TaskEvent event;
      while ((event = TaskEvent.parseDelimitedFrom(process.getInputStream())) != null) {
        if (event.hasResult()) {
          return event.getResult();
        } else if (event.getLog().isEmpty()) {
          progress.run();
        } else {
          log.append(event.getLog());
        }
      }
    } catch (IOException e) {
      log.append(ByteString.copyFromUtf8("Lost touch with the task's JVM: " + e + "\n"));
    }
    return null;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Waits for a process that has closed its output, and returns its exit status. */
  int exitStatus() {
    Futures.awaitEnd(process.onExit(), Duration.ofSeconds(1));
    kill();
    return Futures.await(process.onExit()).exitValue();
  }

  /** Ends the process, and those that it started. */
  void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Takes what the JVM itself prints, such as the reason for a crash. */
  private void drainErrors() {
    byte[] buffer = new byte[4 * Units.KB];
    try (InputStream errors = process.getErrorStream()) {
      for (int count; (count = errors.read(buffer)) > 0; ) {
        log.append(ByteString.copyFrom(buffer, 0, count));
      }
    } catch (IOException e) {
      log.append(ByteString.copyFromUtf8("Cannot read the JVM's errors: " + e + "\n"));
    }
  }

  private static List<String> options(long memory) {
    long young = Math.min(memory / 8, MAX_YOUNG_HEAP);
    return List.of(
        "-XX:+UseSerialGC",
        "-Xmx" + memory / Units.KB + "k",
        "-Xms" + 2 * young / Units.KB + "k",
        "-Xmn" + young / Units.KB + "k",
        "-XX:MaxDirectMemorySize=" + DIRECT_MEMORY,
        // Buffers live long, so they skip the young generation, and go back when the JVM idles.
        "-XX:PretenureSizeThreshold=" + 100 * Units.KB,
        "-XX:+UseTransparentHugePages",
        "-XX:MinHeapFreeRatio=50",
        "-XX:MaxHeapFreeRatio=60",
        "-XX:-ShrinkHeapInSteps",
        // Standard output is the pipe to the worker.
        "-XX:+DisplayVMOutputToStderr",
        "-Xlog:disable");
  }
}
