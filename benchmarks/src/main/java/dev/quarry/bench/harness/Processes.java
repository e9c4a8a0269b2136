package dev.quarry.bench.harness;

import dev.quarry.bench.driver.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Weighs and ends processes. */
public final class Processes {
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");

  private Processes() {}

  public static List<ProcessHandle> tree(ProcessHandle root) {
    return root.isAlive() ? Stream.concat(Stream.of(root), root.descendants()).toList() : List.of();
  }

  /** Returns once they have let go of their memory and their ports. */
  public static void killTree(ProcessHandle root) {
    List<ProcessHandle> all = tree(root);
    all.forEach(ProcessHandle::destroyForcibly);
    Callable<Boolean> gone = () -> all.stream().allMatch(Processes::hasEnded);
    try {
      Driver.await("killed processes end", Duration.ofMinutes(1), gone);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static double residentMib(List<ProcessHandle> processes) throws IOException {
    long kib = 0;
    for (ProcessHandle process : processes) {
      Matcher resident = RESIDENT.matcher(Files.readString(proc(process).resolve("status")));
      kib += resident.find() ? Long.parseLong(resident.group(1)) : 0;
    }
    return kib / 1024.0;
  }

  /** A process that nobody has collected is still listed, with one thread. */
  private static boolean hasEnded(ProcessHandle process) {
    String[] threads = proc(process).resolve("task").toFile().list();
    return threads == null || (threads.length <= 1 && process.info().command().isEmpty());
  }

  private static Path proc(ProcessHandle process) {
    return Path.of("/proc", Long.toString(process.pid()));
  }
}
