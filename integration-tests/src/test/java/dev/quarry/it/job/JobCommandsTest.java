package dev.quarry.it.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import dev.quarry.cli.job.BundledJob;
import dev.quarry.common.security.Profile;
import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import dev.quarry.it.job.user.HottestDays;
import dev.quarry.it.job.user.Unreliable;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobCommandsTest {
  private static final JobFixture QUARRY = JobFixture.on(TestCluster.shared());

  @Test
  void runsAJobFromAJarAndTellsAboutIt() {
    QUARRY.put("/jar/in", "oslo 9\nrome 31\noslo 22\nrome 8\noslo -3\nrome 35\n");
    String run =
        "run --jar %s %s 2 --input /jar/in --output /jar/out --split-size 20 --reducers 2 --id heat"
            .formatted(QUARRY.jar(), HottestDays.class.getName());
    JsonObject report = QUARRY.job(run + " --json").succeeds().json().getAsJsonObject();

    assertThat(report.get("state").getAsString()).isEqualTo("succeeded");
    assertThat(report.getAsJsonObject("counters").get("readings").getAsInt()).isEqualTo(6);
    assertThat(report.getAsJsonObject("counters").get("maps.total").getAsInt()).isEqualTo(3);
    assertThat(QUARRY.names("/jar")).containsExactly("in", "out");
    assertThat(QUARRY.names("/jar/out")).containsExactly("_SUCCESS", "part-00000", "part-00001");
    assertThat(QUARRY.text("/jar/out")).isEqualTo("rome\t[35, 31]\noslo\t[22, 9]\n");
    assertThat(QUARRY.job("logs heat --task reduce-1").out()).contains("reducing oslo 22");
    assertThat(QUARRY.job("status heat --tasks").out()).contains("succeeded", "map-2", "commit");
    assertThat(QUARRY.job("list").out()).containsPattern("heat +HottestDays +admin +succeeded");
    assertThat(QUARRY.job(run + " --detach").succeeds().lines()).containsExactly("heat");
    QUARRY.job(run + " --priority 1").fails(1, "heat", "other arguments");
  }

  @Test
  void existingOutputIsKeptUnlessReplaced() {
    QUARRY.put("/exists/in", "a b a\n");
    QUARRY.put("/exists/out/old", "old");
    JobRequest count = BundledJob.WORDCOUNT.request().input("/exists/in").output("/exists/out");

    assertThatThrownBy(() -> QUARRY.jobs().run(count))
        .hasMessageContaining("/exists/out already exists");
    assertThat(QUARRY.jobs().run(count.ifExists(IfExists.SKIP)).getState())
        .isEqualTo(JobState.SKIPPED);
    assertThat(QUARRY.text("/exists/out")).isEqualTo("old");
    QUARRY.jobs().run(count.ifExists(IfExists.REPLACE));
    assertThat(QUARRY.text("/exists/out")).isEqualTo("a\t2\nb\t1\n");
  }

  @Test
  void anEmptyInputGivesAnEmptyOutput() {
    QUARRY.put("/empty/in", "");
    QUARRY.jobs().run(BundledJob.SORT.request().input("/empty/in").output("/empty/s").reducers(2));
    QUARRY
        .jobs()
        .run(BundledJob.GREP.request().param("pattern", "a").input("/empty/in").output("/empty/g"));

    assertThat(QUARRY.names("/empty/s")).containsExactly("_SUCCESS", "part-00000", "part-00001");
    assertThat(QUARRY.names("/empty/g")).containsExactly("_SUCCESS");
  }

  @Test
  void badRequestsNameTheirCauseAndLeaveNothing() {
    QUARRY.put("/bad/in", "text\n");
    QUARRY.job("run sort --input /bad/no --output /bad/out").fails(1, "/bad/no does not exist");
    QUARRY.job("run sort --input /bad/in --output /bad/in/out").fails(1, "/bad/in", "folder");
    QUARRY.job("run grep --pattern ( --input /bad/in --output /bad/out").fails(1, "pattern");
    QUARRY.job("run wordcuont --input /bad/in --output /bad/out").fails(2, "wordcount");
    QUARRY.job("run sort --input /bad/in --output /bad/out --memory 1MB").fails(2, "32MB");
    JobRequest absent = new JobRequest("no.Such").jar(QUARRY.jar());
    assertThatThrownBy(() -> QUARRY.jobs().run(absent)).hasMessageContaining("no class no.Such");
    assertThatThrownBy(() -> QUARRY.jobs().run(absent.memory(1L << 50)))
        .hasMessageContaining("lower --memory");
    assertThatThrownBy(() -> QUARRY.jobs().status("job-0")).hasMessageContaining("no job job-0");

    assertThat(QUARRY.names("/bad")).containsExactly("in");
  }

  @Test
  void outputThatDoesNotFitFailsTheJob() {
    QUARRY.gfs().batch().mkdirs("/full").setQuota("/full", 10_000, 0).commit();
    JobRequest job = BundledJob.TERAGEN.request().param("rows", "1000").output("/full/out");

    assertThatThrownBy(() -> QUARRY.jobs().run(job)).hasMessageContainingAll("/full", "quota");
    assertThat(QUARRY.names("/full")).isEmpty();
  }

  @Test
  void aMapperThatThrowsIsShownWithItsFileAndOffset() {
    QUARRY.put("/throws/in", "fine\nthrow\n");
    QUARRY
        .job(unreliable("/throws"))
        .fails(1, "IllegalStateException: as ordered", "/throws/in at offset 5");

    assertThat(QUARRY.job("logs throws").out()).contains("Unreliable.obey");
    assertThat(JobFixture.counter(QUARRY.jobs().status("throws"), "attempts.failed")).isEqualTo(2);
    assertThat(QUARRY.names("/throws")).containsExactly("in");
  }

  @Test
  void aTaskThatExitsHangsOrHoardsCostsOneAttempt(@TempDir Path marks) {
    String lines = "throw\nexit\nhang\nhoard\n";
    QUARRY.put("/flaky/in", lines);
    JobRequest request = QUARRY.request(Unreliable.class).input("/flaky/in").output("/flaky/out");
    request.param("once", marks.toString()).splitSize(6).taskTimeout(Duration.ofSeconds(3));
    JobStatus job = QUARRY.jobs().run(request);

    assertThat(QUARRY.text("/flaky/out")).isEqualTo(lines);
    assertThat(JobFixture.counter(job, "output.records")).isEqualTo(4);
    assertThat(QUARRY.jobs().attempts(job.getId()).stream().map(AttemptStatus::getError))
        .anyMatch(error -> error.contains("as ordered"))
        .anyMatch(error -> error.contains("exited with status 3"))
        .anyMatch(error -> error.contains("no progress for 3s"))
        .anyMatch(error -> error.contains("out of memory"));
  }

  @Test
  void ctrlCAndKillLeaveNothing() {
    QUARRY.put("/stop/in", "hang\n");
    Command run = QUARRY.spawn(unreliable("/stop"));
    await()
        .ignoreExceptions()
        .until(() -> QUARRY.jobs().status("stop").getState() == JobState.RUNNING);
    run.interrupt().await();
    assertThat(QUARRY.jobs().status("stop").getState()).isEqualTo(JobState.KILLED);

    QUARRY.job(unreliable("/stop") + " --detach").succeeds();
    QUARRY.job("kill stop").succeeds();
    QUARRY.job("wait stop").fails(1, "stop was killed");
    assertThat(QUARRY.names("/stop")).containsExactly("in");
  }

  @Test
  void onlyAnAdministratorRunsJobs(@TempDir Path folder) {
    Path profile = folder.resolve("profile");
    QUARRY.cluster().ok("user", "add", "job-runner", "--profile", profile);
    try (JobClient jobs = JobClient.connect(Profile.load(profile))) {
      assertThatThrownBy(() -> jobs.submit(BundledJob.SORT.request()))
          .hasMessageContaining("only the administrator");
      assertThat(jobs.list()).isEmpty();
    }
  }

  @Test
  void theDemoShowsTheMostFrequentWords(@TempDir Path folder) throws IOException {
    Path text = Files.writeString(folder.resolve("text"), "to be or not to be to\n");

    assertThat(QUARRY.cluster().ok("demo", text).lines())
        .containsExactly("WORD  COUNT", "to        3", "be        2", "not       1", "or        1");
  }

  private static String unreliable(String folder) {
    return "run --jar %s %s --input %s/in --output %3$s/out --id %s"
        .formatted(QUARRY.jar(), Unreliable.class.getName(), folder, folder.substring(1));
  }
}
