package dev.quarry.it.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.cli.job.BundledJob;
import dev.quarry.it.harness.TestCluster;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.proto.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled jobs against coreutils, with small chunks, six workers and a network shuffle. */
class BundledJobsTest {
  private static JobFixture quarry;

  @BeforeAll
  static void startWithAwkwardText() throws IOException {
    quarry =
        JobFixture.on(
            TestCluster.start(
                "--workers=6", "--set=gfs.chunk-size=1MB", "--set=mr.direct-shuffle=false"));
    Random random = new Random(6);
    String first = words(random, 3 << 20, 12) + words(random, 5 << 19, Integer.MAX_VALUE) + "\nend";
    String second = words(random, 1 << 20, 5) + "\n";
    quarry.gfs().write("/text/unix", first.getBytes(ISO_8859_1));
    quarry.gfs().write("/text/empty", new byte[0]);
    String windows = "\u00ef\u00bb\u00bf" + second.replace("\n", "\r\n");
    quarry.gfs().write("/text/deeper/windows", windows.getBytes(ISO_8859_1));
    Files.writeString(quarry.cluster().scratch().resolve("all"), second + first, ISO_8859_1);
  }

  @AfterAll
  static void stop() {
    quarry.cluster().close();
  }

  @Test
  void wordCount() throws IOException {
    quarry.job("run wordcount --input /text --output /counts --reducers 3").succeeds();
    Files.write(quarry.cluster().scratch().resolve("counts"), quarry.bytes("/counts"));

    assertThat(coreutils("sort counts"))
        .isNotEmpty()
        .isEqualTo(
            coreutils(
                "tr -s '[:space:]' '\\n' <all | grep -a . | sort | uniq -c"
                    + " | sed -E 's/^ *([0-9]+) (.*)/\\2\\t\\1/' | sort"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc[a-d]*e", "^(a|b)+.[^a-c]$", "ddd|^end$"})
  void grep(String pattern) {
    JobRequest grep = BundledJob.GREP.request().param("pattern", pattern).input("/text");
    quarry.jobs().run(grep.output("/grep").ifExists(IfExists.REPLACE));

    assertThat(quarry.bytes("/grep")).isEqualTo(coreutils("grep -aE '" + pattern + "' all"));
  }

  @Test
  void sort() {
    quarry.jobs().run(BundledJob.SORT.request().input("/text/*").output("/sorted").reducers(7));

    assertThat(quarry.bytes("/sorted")).isEqualTo(coreutils("sort all"));
    assertThat(quarry.gfs().glob("/sorted/part-*")).hasSize(7).allMatch(part -> part.length() > 0);
  }

  @Test
  void teraSortOfTenTimesTheTasksMemoryRunsNearItsData() {
    JobClient jobs = quarry.jobs();
    jobs.run(BundledJob.TERAGEN.request().param("rows", "3360000").output("/tera").replicas(2));
    JobRequest sort = BundledJob.TERASORT.request().input("/tera").output("/terasorted");
    JobStatus sorted = jobs.run(sort.memory(32 << 20).splitSize(64 << 20).replicas(1));
    JobRequest before = BundledJob.TERAVALIDATE.request().input("/tera").output("/before");
    assertThatThrownBy(() -> jobs.run(before)).hasMessageContaining("out of order");
    JobStatus scanned = jobs.run(before.param("order", "any"));
    jobs.run(
        BundledJob.TERAVALIDATE
            .request()
            .input("/terasorted")
            .output("/after")
            .splitSize(32 << 20));

    assertThat(JobFixture.counter(sorted, "shuffle.spills")).isGreaterThan(10);
    assertThat(quarry.text("/after"))
        .startsWith("rows\t3360000\n")
        .isEqualTo(quarry.text("/before"));
    long maps = JobFixture.counter(scanned, "maps.total");
    assertThat(maps).isGreaterThan(200);
    assertThat(100 * JobFixture.counter(scanned, "maps.node-local")).isGreaterThan(95 * maps);
  }

  private static byte[] coreutils(String pipeline) {
    return quarry.cluster().shell("export LC_ALL=C; " + pipeline).succeeds().bytes();
  }

  /** Words that share prefixes and are often not UTF-8, with a line break after so many or so. */
  private static String words(Random random, int bytes, int wordsPerLine) {
    String letters = "aaabbcdeZ\u0001\u0080\u00e9\u00ff";
    StringBuilder text = new StringBuilder();
    while (text.length() < bytes) {
      int length = random.nextInt(random.nextInt(20) == 0 ? 30 : 6);
      random.ints(length, 0, letters.length()).forEach(i -> text.append(letters.charAt(i)));
      text.append(random.nextInt(wordsPerLine) == 0 ? '\n' : "   \t\f".charAt(random.nextInt(5)));
    }
    return text.toString();
  }
}
