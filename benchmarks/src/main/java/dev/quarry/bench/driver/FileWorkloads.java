package dev.quarry.bench.driver;

import static dev.quarry.bench.driver.Content.MIB;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** The workloads of a file system. Each works in a folder of its own, and checks what it wrote. */
public final class FileWorkloads {
  public static final int THREADS = 16;
  public static final int RECORD_BYTES = 1024;
  public static final Duration ROUND = Driver.scaled(Duration.ofSeconds(2));

  private static final int READERS = 8;
  private static final int PAGE = 4096;
  private static final long LARGE_MIB = Driver.scaled(1024);
  private static final long LARGE_BYTES = LARGE_MIB * MIB;

  /** Shared by the reading workloads, which do not change it. */
  private static final String READ_FOLDER = "/reads";

  private static final String READ_FILE = READ_FOLDER + "/large";

  private final FileClient files;
  private final String root = "/workload-" + UUID.randomUUID().toString().substring(0, 8);

  public FileWorkloads(FileClient files) {
    this.files = files;
  }

  public void run(String workload) throws Exception {
    switch (workload) {
      case "write" -> write();
      case "read" -> read();
      case "random-read" -> randomRead();
      case "append" -> Driver.rounds(this::append);
      case "metadata" -> Driver.rounds(this::metadata);
      case "files-4k" -> Driver.rounds((round, samples) -> smallFiles(4 << 10, round, samples));
      case "files-64k" -> Driver.rounds((round, samples) -> smallFiles(64 << 10, round, samples));
      default -> throw new IllegalArgumentException("unknown workload " + workload);
    }
  }

  private void write() throws Exception {
    Driver.rounds(
        (round, samples) -> {
          String path = root + "/" + round;
          Driver.flushDisks();
          double seconds = Driver.seconds(() -> Content.writeFile(files, path, LARGE_BYTES));
          samples.accept("write", LARGE_MIB / seconds);
          Content.checkFile(files, path, LARGE_BYTES);
          // Servers delete in the background, which must not slow the next round.
          long nearlyGone = storedBytes() - LARGE_BYTES * 5 / 2;
          files.delete(path);
          Driver.await(
              "the replicas are deleted", Duration.ofMinutes(1), () -> storedBytes() < nearlyGone);
        });
  }

  private void read() throws Exception {
    prepareReadFile();
    byte[] buffer = new byte[MIB];
    Driver.Action readAll =
        () -> {
          try (FileClient.Source in = files.open(READ_FILE)) {
            for (long at = 0; at < LARGE_BYTES; at += MIB) {
              in.readNext(buffer);
              // Comparing all of it would take a good part of the time.
              Content.check(buffer, at, PAGE);
            }
          }
        };
    Driver.rounds((round, samples) -> samples.accept("read", LARGE_MIB / Driver.seconds(readAll)));
  }

  private void randomRead() throws Exception {
    prepareReadFile();
    byte[][] buffers = new byte[READERS][PAGE];
    try (FileClient.Source in = files.open(READ_FILE)) {
      Load.Operation read =
          (thread, index) -> {
            long offset = ThreadLocalRandom.current().nextLong(LARGE_BYTES / PAGE) * PAGE;
            in.readAt(offset, buffers[thread]);
            Content.check(buffers[thread], offset, PAGE);
          };
      Driver.rounds(
          (round, samples) ->
              samples.accept("read", Load.during(ROUND, READERS, read).perSecond()));
    }
  }

  private void prepareReadFile() throws Exception {
    files.mkdirs(READ_FOLDER);
    if (files.countEntries(READ_FOLDER) == 0) {
      Content.writeFile(files, READ_FILE, LARGE_BYTES);
    }
    Content.checkFile(files, READ_FILE, LARGE_BYTES);
    Driver.flushDisks();
  }

  private void append(int round, BiConsumer<String, Double> samples) throws Exception {
    String path = root + "/" + round;
    Load.Result result;
    try (FileClient.Sink out = files.create(path)) {
      result =
          Load.during(
              ROUND,
              1,
              (thread, index) -> {
                Content.write(out, (long) index * RECORD_BYTES, RECORD_BYTES);
                out.sync();
              });
    }
    Content.checkFile(files, path, result.total() * RECORD_BYTES);
    samples.accept("one writer", result.perSecond());
  }

  private void metadata(int round, BiConsumer<String, Double> samples) throws Exception {
    int each = (int) Driver.scaled(1000);
    Map<String, Load.Operation> steps = new LinkedHashMap<>();
    steps.put("mkdir", (t, i) -> files.mkdirs(folder(round, t) + "/folder" + i));
    steps.put("create", (t, i) -> files.create(folder(round, t) + "/file" + i).close());
    steps.put(
        "stat",
        (t, i) -> Driver.check(files.length(folder(round, t) + "/file" + i) == 0, "wrong length"));
    steps.put(
        "rename",
        (t, i) -> files.rename(folder(round, t) + "/file" + i, folder(round, t) + "/moved" + i));
    steps.put("delete", (t, i) -> files.delete(folder(round, t) + "/moved" + i));
    for (Map.Entry<String, Load.Operation> step : steps.entrySet()) {
      samples.accept(step.getKey(), Load.times(each, THREADS, step.getValue()).perSecond());
    }
    for (int thread = 0; thread < THREADS; thread++) {
      Driver.checkEqual("entries left", each, files.countEntries(folder(round, thread)));
    }
  }

  private void smallFiles(int bytes, int round, BiConsumer<String, Double> samples)
      throws Exception {
    Load.Result written =
        Load.during(
            ROUND,
            THREADS,
            (thread, index) -> {
              try (FileClient.Sink out = files.create(folder(round, thread) + "/" + index)) {
                Content.write(out, (long) index * THREADS + thread, bytes);
              }
            });
    samples.accept("write", written.perSecond());
    byte[][] buffers = new byte[THREADS][bytes];
    Load.Operation read =
        (thread, call) -> {
          int index = ThreadLocalRandom.current().nextInt(written.calls().get(thread));
          try (FileClient.Source in = files.open(folder(round, thread) + "/" + index)) {
            in.readAt(0, buffers[thread]);
          }
          Content.check(buffers[thread], (long) index * THREADS + thread, bytes);
        };
    samples.accept("read", Load.during(ROUND, THREADS, read).perSecond());
  }

  private String folder(int round, int thread) {
    return root + "/round" + round + "/thread" + thread;
  }

  private static long storedBytes() throws IOException {
    LongAdder bytes = new LongAdder();
    Files.walkFileTree(
        Driver.dataFolder(),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes.add(attributes.size());
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException justDeleted) {
            return FileVisitResult.CONTINUE;
          }
        });
    return bytes.sum();
  }
}
