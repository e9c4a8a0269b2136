package dev.quarry.it.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.quarry.it.harness.TestCluster;
import dev.quarry.it.job.user.Scatter;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.shuffle.TaskFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFaultsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final List<String> LINES =
      IntStream.range(0, 20_000).mapToObj(n -> "line " + n).toList();

  private static JobFixture quarry;

  @BeforeAll
  static void start() {
    quarry =
        JobFixture.on(
            TestCluster.start(
                "--masters=3",
                "--set=mr.slots=2",
                "--set=mr.worker-timeout=3s",
                "--set=mr.direct-shuffle=false"));
    quarry.put("/in", String.join("\n", LINES));
  }

  @AfterAll
  static void stop() {
    quarry.cluster().close();
  }

  @Test
  void aLostWorkersMapsRunAgainAndSoDoTheirConsumers(@TempDir Path folder) throws IOException {
    String id = startScatter("/worker", folder.resolve("gate"));
    String victim = firstMap(id).getWorker();
    List<ProcessHandle> taskJvms =
        quarry.cluster().process(victim).orElseThrow().children().toList();
    quarry.cluster().kill(victim);
    await()
        .atMost(PATIENCE)
        .until(() -> JobFixture.counter(quarry.jobs().status(id), "maps.rerun") > 0);
    JobStatus job = finishScatter(id, folder.resolve("gate"));

    assertThat(JobFixture.counter(job, "reducers.rerun")).isPositive();
    assertThat(taskJvms).isNotEmpty();
    // A process that has ended has no command, even while nobody reaps it.
    await().until(() -> taskJvms.stream().allMatch(jvm -> jvm.info().command().isEmpty()));
    quarry.cluster().startNodes();
  }

  @Test
  void aJobOutlivesAFailOverAndARestartAndKeepsFinishedWork(@TempDir Path folder)
      throws IOException {
    String id = startScatter("/master", folder.resolve("gate"));
    String leader = quarry.cluster().leader();
    quarry.cluster().kill(leader);
    await().atMost(PATIENCE).until(() -> quarry.jobs().status(id).getTasksRunning() > 0);
    Stream.of("master-1", "master-2", "master-3")
        .filter(master -> !master.equals(leader))
        .forEach(quarry.cluster()::kill);
    quarry.job("run sort --input /in --output /never").fails(1, "cannot reach the cluster");
    quarry.cluster().startNodes();
    JobStatus job = finishScatter(id, folder.resolve("gate"));

    assertThat(quarry.jobs().attempts(id))
        .filteredOn(attempt -> attempt.getId().getKind() == TaskKind.MAP)
        .hasSize(job.getPlan().getMaps());
  }

  @Test
  void aMapWhoseOutputIsCorruptRunsAgain(@TempDir Path folder) throws IOException {
    String id = startScatter("/corrupt", folder.resolve("gate"));
    AttemptStatus map = firstMap(id);
    Path jobs = quarry.cluster().data(map.getWorker()).resolve("mr/jobs");
    try (FileChannel file =
        FileChannel.open(new TaskFiles(jobs).mapOutput(map.getId()), StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap(new byte[] {'?'}), file.size() - 1);
    }
    JobStatus job = finishScatter(id, folder.resolve("gate"));

    assertThat(JobFixture.counter(job, "maps.rerun")).isPositive();
    assertThat(JobFixture.counter(job, "attempts.failed")).isZero();
  }

  private static AttemptStatus firstMap(String id) {
    return quarry.jobs().attempts(id).stream()
        .filter(attempt -> attempt.getId().getKind() == TaskKind.MAP)
        .findFirst()
        .orElseThrow();
  }

  /** Returns once the first reducer is done, while later ones have yet to start. */
  private static String startScatter(String output, Path gate) {
    JobRequest request = quarry.request(Scatter.class).param("gate", gate.toString());
    String id =
        quarry
            .jobs()
            .submit(request.input("/in").output(output).splitSize(30_000).reducers(5))
            .getId();
    await().atMost(PATIENCE).until(() -> quarry.jobs().status(id).getReducersDone() == 1);
    return id;
  }

  private static JobStatus finishScatter(String id, Path gate) throws IOException {
    Files.createFile(gate);
    JobStatus job = JobClient.requireSuccess(quarry.jobs().await(id, progress -> {}));
    assertThat(quarry.text(job.getSpec().getOutput()).lines().sorted().toList())
        .isEqualTo(LINES.stream().sorted().toList());
    return job;
  }
}
