package dev.quarry.bench.clients;

import static dev.quarry.bench.driver.FileWorkloads.RECORD_BYTES;
import static dev.quarry.bench.driver.FileWorkloads.THREADS;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.Failover;
import dev.quarry.bench.driver.FileWorkloads;
import dev.quarry.bench.driver.Load;
import dev.quarry.common.security.Profile;
import dev.quarry.gfs.Appender;
import dev.quarry.gfs.Gfs;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Runs the workload that its arguments name, on the cluster that QUARRY_CLUSTER names. */
public final class QuarryDriver {
  /** After a workload's name, turns direct reads off. */
  public static final String NETWORK = "network";

  private QuarryDriver() {}

  public static void main(String[] args) {
    Driver.exitAfter(() -> run(List.of(args)));
  }

  private static void run(List<String> args) throws Exception {
    Profile profile = Profile.load(Profile.defaultLocation());
    Gfs.Options options = Gfs.Options.DEFAULTS.withDirectReads(!args.contains(NETWORK));
    try (Gfs gfs = Gfs.connect(profile, options)) {
      switch (args.get(0)) {
        case "shared-append" -> Driver.rounds((round, samples) -> sharedAppend(gfs, samples));
        case "failover" -> failover(gfs, profile, Long.parseLong(args.get(1)));
        case "busy" -> keepBusy(gfs);
        case "wordcount" -> wordCounts(gfs, profile, args.get(1), args.get(2));
        default -> new FileWorkloads(new GfsFiles(gfs)).run(args.get(0));
      }
    }
  }

  private static void sharedAppend(Gfs gfs, BiConsumer<String, Double> samples) throws Exception {
    String path = "/log-" + UUID.randomUUID();
    List<Appender> writers = Stream.generate(() -> gfs.appender(path)).limit(THREADS).toList();
    Load.Result result =
        Load.during(
            FileWorkloads.ROUND,
            THREADS,
            (thread, index) ->
                writers
                    .get(thread)
                    .append(ByteBuffer.allocate(RECORD_BYTES).putInt(0, thread).putInt(4, index)));
    ByteBuffer log = ByteBuffer.wrap(gfs.read(path));
    int[] seen = new int[THREADS];
    for (int at = 0; at < log.limit(); at += RECORD_BYTES) {
      Driver.check(log.getInt(at + 4) == seen[log.getInt(at)]++, "a record is out of order");
    }
    Driver.checkEqual("records by writer", result.calls(), Ints.asList(seen));
    samples.accept("16 writers", result.perSecond());
  }

  private static void failover(Gfs gfs, Profile profile, long leader) throws Exception {
    List<Gfs> clients =
        Stream.generate(() -> Gfs.connect(profile)).limit(Failover.CLIENTS).toList();
    byte[] value = new byte[100];
    LongAdder acknowledged = new LongAdder();
    Failover.measure(
        ProcessHandle.of(leader).orElseThrow(),
        (client, index) -> {
          clients.get(client).write("/failover/" + client + "-" + index, value);
          acknowledged.increment();
        });
    Driver.checkEqual("files", acknowledged.intValue(), Iterables.size(gfs.list("/failover")));
  }

  /** Writes while twice as many threads as there are cores do nothing but compute. */
  private static void keepBusy(Gfs gfs) throws Exception {
    int spinners = 2 * Runtime.getRuntime().availableProcessors();
    Load.during(
        Driver.scaled(Duration.ofSeconds(15)),
        spinners + THREADS,
        (thread, index) -> {
          if (thread >= spinners) {
            gfs.mkdirs("/busy/" + thread + "/" + index);
          }
        });
  }

  /** Leaves the last round's output to be checked. */
  private static void wordCounts(Gfs gfs, Profile profile, String input, String output)
      throws Exception {
    try (JobClient jobs = JobClient.connect(profile)) {
      JobRequest request =
          new JobRequest("dev.quarry.mr.examples.WordCount").input(input).output(output);
      Driver.rounds(
          (round, samples) -> {
            gfs.batch().deleteIfExists(output).commit();
            double seconds = Driver.seconds(() -> jobs.run(request));
            if (round == 0) {
              Driver.report("first run", seconds);
            }
            samples.accept("time", seconds);
          });
    }
  }
}
