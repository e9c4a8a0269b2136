package dev.quarry.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunnerTest {
  @TempDir Path scratch;

  @Test
  void ratiosFavourTheBetterFigureAndMeetTargets() {
    Benchmark benchmark =
        new Benchmark("job", "")
            .on(Setup.bare("Peer"), samples(8, 4, 9))
            .on(Setup.bare(Setup.QUARRY), samples(1, 5, 2))
            .row(Row.of("figure", Unit.MIB).target(2))
            .row(Row.of("figure", Unit.SECONDS).beside("Peer").target(3))
            .row(Row.of("figure", Unit.SECONDS).besideBestOf("Peer").target(3))
            .row(Row.of("figure", Unit.PER_SECOND).beside("Peer"))
            .row(Row.of("figure", Unit.SECONDS).beside("Absent"));

    assertThat(run(benchmark).rows())
        .extracting(Report.Line::ratio, Report.Line::met)
        .containsExactly(tuple(null, true), tuple(4.0, true), tuple(2.0, false), tuple(0.25, null));
  }

  @Test
  void failedPartLosesItsSamplesAndItsSystemButStopsNothing() {
    List<ProcessHandle> servers = new ArrayList<>();
    Setup<Sandbox> shared =
        new Setup<>(
            Setup.QUARRY,
            sandbox -> {
              servers.add(sandbox.start("sleep", 600).handle());
              return sandbox;
            });
    Benchmark benchmark =
        new Benchmark("job", "")
            .on(
                shared,
                (sandbox, trial) -> {
                  trial.record("figure", 1);
                  sandbox.start("sh", "-c", "echo wrong output >&2; exit 3").finish();
                })
            .on(shared, samples(7))
            .on(shared, samples(9))
            .row(Row.of("figure", Unit.SECONDS));

    Report report = run(benchmark);

    assertThat(report.rows().get(0).quarry().samples()).containsExactly(7.0, 9.0);
    assertThat(report.failures()).singleElement().asString().contains("status 3: wrong output");
    assertThat(servers).hasSize(2).allMatch(server -> server.info().command().isEmpty());
    assertThat(scratch).isEmptyDirectory();
  }

  private Report run(Benchmark benchmark) {
    Results results = new Results(line -> {});
    new Runner(new Sandbox(scratch, scratch, 1), results)
        .run(List.of(benchmark), EnumSet.allOf(Runner.Side.class));
    return Report.of(1, List.of(benchmark), results);
  }

  private static Benchmark.Work<Sandbox> samples(double... values) {
    return (sandbox, trial) -> Arrays.stream(values).forEach(v -> trial.record("figure", v));
  }
}
