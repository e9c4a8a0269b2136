package dev.quarry.mr.worker;

import dev.quarry.mr.proto.JvmKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Keeps task JVMs warm between attempts. Thread-safe. */
final class JvmPool {
  private record Idle(TaskJvm jvm, long sinceNanos) {}

  private final List<String> java;
  private final Path workingFolder;
  private final int maxIdle;

  /** The most recently used first. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  JvmPool(List<String> java, Path workingFolder, int maxIdle) {
    this.java = java;
    this.workingFolder = workingFolder;
    this.maxIdle = maxIdle;
  }

  TaskJvm take(JvmKind kind) throws IOException {
    synchronized (this) {
      for (Idle candidate : idle) {
        if (candidate.jvm.kind.equals(kind) && candidate.jvm.isAlive()) {
          idle.remove(candidate);
          return candidate.jvm;
        }
      }
    }
    return new TaskJvm(java, kind, workingFolder);
  }

  synchronized void giveBack(TaskJvm jvm) {
    idle.push(new Idle(jvm, System.nanoTime()));
    if (idle.size() > maxIdle) {
      idle.removeLast().jvm.kill();
    }
  }

  synchronized List<JvmKind> idleKinds() {
    idle.removeIf(candidate -> !candidate.jvm.isAlive());
    return idle.stream().map(candidate -> candidate.jvm.kind).toList();
  }

  /** Ends the JVMs that have been idle for this long. */
  synchronized void expire(Duration age) {
    while (!idle.isEmpty() && System.nanoTime() - idle.getLast().sinceNanos >= age.toNanos()) {
      idle.removeLast().jvm.kill();
    }
  }
}
