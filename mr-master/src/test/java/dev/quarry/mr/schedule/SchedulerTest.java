package dev.quarry.mr.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.quarry.mr.proto.Count;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.TaskKind;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest {
  private static final Runnable CALM = () -> {};

  @ParameterizedTest
  @CsvSource({"1, 6, 2, 2, 200", "1, 3, 2, 1, 200", "100, 1, 4, 3, 5000"})
  void mapsRunWhereTheirInputIs(int hosts, int workersPerHost, int slots, int replicas, int maps) {
    SimulatedCluster cluster = new SimulatedCluster(1, hosts, workersPerHost, slots);
    JobStatus job = cluster.finish(cluster.submit(maps, replicas, 3, 0), CALM);

    assertThat(job.getState()).isEqualTo(JobState.SUCCEEDED);
    assertThat(counter(job, "maps.node-local")).isGreaterThanOrEqualTo(maps * 95L / 100);
    assertThat(cluster.started).hasSize(maps + 3 + 3);
    assertThat(cluster.mostOnOneHost).isEqualTo(slots);
  }

  @Test
  void reducersAgreeOnTheirInputWhateverFails() {
    long redoneReducers = 0;
    for (int seed = 0; seed < 300; seed++) {
      SimulatedCluster cluster = new SimulatedCluster(seed, 1 + seed % 3, 2, 2);
      Random random = cluster.random;
      cluster.deterministicMaps = seed % 2 == 0;
      cluster.outcomes = attempt -> random.nextInt(60) == 0 ? Outcome.CRASHED : Outcome.DONE;
      AtomicInteger faults = new AtomicInteger(8);
      Runnable mischief =
          () -> {
            int die = random.nextInt(30);
            if (die == 0 && faults.decrementAndGet() >= 0) {
              cluster.failOver();
            } else if (die <= 2 && faults.decrementAndGet() >= 0) {
              cluster.interruptSomeWorker(die == 1);
            }
          };
      JobStatus job = cluster.finish(cluster.submit(10, 2, 12, 0), mischief);

      assertThat(job.getState()).as("seed %s: %s", seed, job).isEqualTo(JobState.SUCCEEDED);
      assertThat(counter(job, "tasks")).as("seed %s", seed).isEqualTo(22);
      assertThat(Set.copyOf(cluster.commits)).as("seed %s", seed).hasSize(1);
      assertThat(cluster.commits.get(0)).as("seed %s", seed).hasSize(1);
      assertThat(cluster.started)
          .extracting(t -> t.getAttempt().getNumber())
          .doesNotHaveDuplicates();
      if (cluster.deterministicMaps) {
        assertThat(counter(job, "reducers.rerun")).isZero();
      }
      redoneReducers += counter(job, "reducers.rerun");
    }
    assertThat(redoneReducers).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"REFUSED, 1", "THREW, 2", "CRASHED, 4"})
  void aFailingTaskEndsItsJobEarly(Outcome outcome, int attempts) {
    SimulatedCluster cluster = new SimulatedCluster(2, 1, 3, 2);
    cluster.outcomes =
        id -> id.getKind() == TaskKind.MAP && id.getTask() == 1 ? outcome : Outcome.DONE;
    JobStatus job = cluster.finish(cluster.submit(100, 3, 1, 0), CALM);

    assertThat(job.getState()).isEqualTo(JobState.FAILED);
    assertThat(job.getError()).matches("map-1 on w\\d: as ordered");
    assertThat(counter(job, "attempts.failed")).isEqualTo(attempts);
    assertThat(cluster.started).hasSizeLessThan(25);
    assertThat(Iterables.getLast(cluster.started).getAttempt().getKind())
        .isEqualTo(TaskKind.CLEANUP);
  }

  @ParameterizedTest
  @CsvSource({"PLANNING, KILLED", "RUNNING, KILLED", "COMMITTING, SUCCEEDED"})
  void aJobCanBeKilledUntilItCommits(JobState when, JobState outcome) {
    SimulatedCluster cluster = new SimulatedCluster(3, 1, 3, 2);
    long job = cluster.submit(5, 3, 1, 0);
    Runnable kill =
        () -> {
          if (cluster.saved(job).getState() == when) {
            cluster.scheduler.kill(job);
          }
        };

    assertThat(cluster.finish(job, kill).getState()).isEqualTo(outcome);
    assertThat(cluster.commits).hasSize(outcome == JobState.SUCCEEDED ? 1 : 0);
  }

  @Test
  void smallAndUrgentJobsPassALargeOne() {
    SimulatedCluster cluster = new SimulatedCluster(4, 1, 3, 2);
    long large = cluster.submit(100, 3, 1, 0);
    cluster.finish(cluster.submit(3, 3, 1, 0), CALM);
    cluster.finish(cluster.submit(200, 3, 0, 1), CALM);

    assertThat(cluster.scheduler.status(large).orElseThrow().getMapsDone()).isLessThan(30);
    assertThat(cluster.finish(large, CALM).getState()).isEqualTo(JobState.SUCCEEDED);
  }

  private static long counter(JobStatus job, String name) {
    return job.getCountersList().stream()
        .filter(count -> count.getName().equals(name))
        .mapToLong(Count::getValue)
        .sum();
  }
}
