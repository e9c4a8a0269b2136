package dev.quarry.bench.suites;

import dev.quarry.bench.clients.QuarryDriver;
import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Row;
import dev.quarry.bench.harness.Trial;
import dev.quarry.bench.harness.Unit;
import dev.quarry.bench.inputs.Digest;
import dev.quarry.bench.inputs.Inputs;
import dev.quarry.bench.inputs.Text;
import dev.quarry.bench.systems.FileShell;
import dev.quarry.bench.systems.Hdfs;
import dev.quarry.bench.systems.PeerScript;
import dev.quarry.bench.systems.QuarryCluster;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** MapReduce beside Spark and Hadoop, which both read and write HDFS. */
public final class JobSuite {
  private static final String SPARK = "Spark";
  private static final String HADOOP = "Hadoop";
  private static final List<String> SPARK_APIS = List.of("rdd", "dataframe");
  private static final Row TIME = Row.of("time", Unit.SECONDS);
  private static final Row FIRST_RUN = Row.of("first run", Unit.SECONDS);
  private static final String OUTPUT = "/out";

  /** A job's input, and the digest that its output must have. */
  private record Task(Path input, Program.OutputReader<Digest> reader, Digest expected) {
    /** Copies the input to a file system that lacks it, and returns its path there. */
    String stage(FileShell shell) throws Exception {
      String path = "/" + input.getFileName();
      if (shell.list("/").finish().stream().noneMatch(line -> line.endsWith(path))) {
        shell.put(input, path);
      }
      return path;
    }

    void checkAndDeleteOutput(FileShell shell) throws Exception {
      Driver.checkEqual("the output", expected, shell.cat(OUTPUT + "/part-*").read(reader));
      shell.delete(OUTPUT);
    }
  }

  private interface Command {
    void run(String input) throws Exception;
  }

  private final Inputs inputs;
  private final boolean slowPeers;

  private List<String> sortApis = SPARK_APIS;

  public JobSuite(Inputs inputs, boolean slowPeers) {
    this.inputs = inputs;
    this.slowPeers = slowPeers;
  }

  public List<Benchmark> benchmarks() {
    Callable<Task> small = () -> counting(inputs.smallText());
    return List.of(
        new Benchmark("small-job-shell", "Count the words of 1 MB, from the shell")
            .on(QuarryCluster.fresh(), onQuarry(small, "wordcount"))
            .on(Hdfs.SYNCED, onHadoop(small, Driver.ROUNDS, "small-wordcount"))
            .row(TIME.besideBestOf(HADOOP).target(3))
            .row(FIRST_RUN),
        new Benchmark("small-job-client", "Count the words of 1 MB, from a running Java client")
            .on(QuarryCluster.fresh(), (quarry, trial) -> fromClient(quarry, small.call(), trial))
            .on(Hdfs.SYNCED, (hdfs, trial) -> spark(hdfs, small.call(), "wordcount", 2, trial))
            .row(TIME.besideBestOf(SPARK).target(2))
            .row(FIRST_RUN),
        wordCount(),
        grep(),
        teraSort(1),
        teraSort(4));
  }

  private Benchmark wordCount() {
    Callable<Task> task = () -> counting(inputs.largeText());
    Benchmark benchmark =
        againstSpark(new Benchmark("wordcount", "Count the words of 1 GiB"), 3)
            .on(QuarryCluster.fresh(), onQuarry(task, "wordcount"))
            .on(Hdfs.SYNCED, (hdfs, trial) -> spark(hdfs, task.call(), "wordcount", 2, trial));
    return withSlowPeer(benchmark, onHadoop(task, 1, "wordcount"));
  }

  private Benchmark grep() {
    Callable<Task> task =
        () -> new Task(inputs.largeText().file(), Digest::ofLines, inputs.largeText().matches());
    return againstSpark(new Benchmark("grep", "Find the lines of 1 GiB with a rare pattern"), 2)
        .on(QuarryCluster.fresh(), onQuarry(task, "grep", "--pattern", Text.RARE_PATTERN))
        .on(Hdfs.SYNCED, (hdfs, trial) -> spark(hdfs, task.call(), "grep", 2, trial));
  }

  private Benchmark teraSort(int gigabytes) {
    Callable<Task> task =
        () -> {
          Inputs.Data rows = inputs.rows(gigabytes);
          return new Task(rows.path(), Digest::ofSortedRows, rows.digest());
        };
    // With 500 MB each, a peer's reducers sort in memory.
    int reducers = 2 * gigabytes;
    String description = "Sort " + gigabytes + " GB of 100-byte rows into one synced replica";
    Benchmark benchmark =
        againstSpark(new Benchmark("terasort-" + gigabytes + "gb", description), 3)
            .on(QuarryCluster.fresh(), onQuarry(task, "terasort", "--replicas", "1"))
            .on(Hdfs.SYNCED, (hdfs, trial) -> spark(hdfs, task.call(), "sort", reducers, trial));
    return withSlowPeer(
        benchmark, onHadoop(task, 1, "terasort", "-Dmapreduce.job.reduces=" + reducers));
  }

  private static Task counting(Text text) {
    return new Task(text.file(), Digest::ofLines, text.counts());
  }

  private static Benchmark againstSpark(Benchmark benchmark, double target) {
    return benchmark.row(TIME.besideBestOf(SPARK).target(target)).row(FIRST_RUN);
  }

  private Benchmark withSlowPeer(Benchmark benchmark, Benchmark.Work<Hdfs> work) {
    return slowPeers ? benchmark.on(Hdfs.SYNCED, work).row(TIME.beside(HADOOP)) : benchmark;
  }

  private static Benchmark.Work<QuarryCluster> onQuarry(Callable<Task> source, String... job) {
    return (quarry, trial) -> {
      Task task = source.call();
      Command command =
          input -> quarry.quarry("job", "run", job, "--input", input, "--output", OUTPUT).finish();
      trial.record(FIRST_RUN.figure(), time(quarry, task, command));
      for (int round = 0; round < Driver.ROUNDS; round++) {
        trial.record(TIME.figure(), time(quarry, task, command));
      }
    };
  }

  private static Benchmark.Work<Hdfs> onHadoop(Callable<Task> source, int rounds, String... job) {
    return (hdfs, trial) -> {
      for (int round = 0; round < rounds; round++) {
        double seconds = time(hdfs, source.call(), input -> hdfs.runJob(job, input, OUTPUT));
        trial.as(HADOOP).record(TIME.figure(), seconds);
      }
    };
  }

  private static double time(FileShell shell, Task task, Command command) throws Exception {
    String input = task.stage(shell);
    Driver.flushDisks();
    double seconds = Driver.seconds(() -> command.run(input));
    task.checkAndDeleteOutput(shell);
    return seconds;
  }

  private static void fromClient(QuarryCluster quarry, Task task, Trial trial) throws Exception {
    quarry
        .sandbox()
        .startDriver(QuarryDriver.class, "wordcount", task.stage(quarry), OUTPUT)
        .finish(trial::accept);
    task.checkAndDeleteOutput(quarry);
  }

  /** Runs a session for each API, or only for the faster one once a sort has shown which it is. */
  private void spark(Hdfs hdfs, Task task, String job, int partitions, Trial trial)
      throws Exception {
    PeerScript spark = PeerScript.installed(hdfs.sandbox(), "spark");
    String input = task.stage(hdfs);
    Map<String, Double> best = new HashMap<>();
    for (String api : job.equals("sort") ? sortApis : SPARK_APIS) {
      spark
          .start("job", job + "-" + api, input, OUTPUT, partitions, Text.RARE_PATTERN)
          .finish(
              line -> {
                double seconds = Double.parseDouble(line);
                trial.as(SPARK).record(TIME.figure(), seconds);
                best.merge(api, seconds, Math::min);
              });
      task.checkAndDeleteOutput(hdfs);
    }
    if (job.equals("sort")) {
      sortApis = List.of(Collections.min(best.entrySet(), Map.Entry.comparingByValue()).getKey());
    }
  }
}
