package dev.quarry.it.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.Result;
import dev.quarry.it.harness.TestCluster;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.proto.Count;
import dev.quarry.mr.proto.JobStatus;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.spi.ToolProvider;

/** A cluster with the clients and files that job tests need. */
record JobFixture(TestCluster cluster, Gfs gfs, JobClient jobs, Path jar) {
  static JobFixture on(TestCluster cluster) {
    Path jar = cluster.scratch().resolve("jobs-" + UUID.randomUUID() + ".jar");
    Path classes = Command.ROOT.resolve("integration-tests/target/test-classes");
    String[] arguments = {"cf", jar.toString(), "-C", classes.toString(), "dev/quarry/it/job/user"};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    Masters masters = cluster.connect();
    return new JobFixture(cluster, new Gfs(masters), new JobClient(masters), jar);
  }

  static long counter(JobStatus job, String name) {
    return job.getCountersList().stream()
        .filter(count -> count.getName().equals(name))
        .mapToLong(Count::getValue)
        .sum();
  }

  JobRequest request(Class<? extends JobDefinition> job) {
    return new JobRequest(job.getName()).jar(jar);
  }

  /** Runs {@code quarry job} with arguments that are separated by spaces. */
  Result job(String arguments) {
    return spawn(arguments).await();
  }

  Command spawn(String arguments) {
    return cluster.spawn(Splitter.on(' ').splitToList("job " + arguments).toArray());
  }

  void put(String path, String text) {
    gfs.write(path, text.getBytes(UTF_8));
  }

  List<String> names(String folder) {
    return Lists.transform(Lists.newArrayList(gfs.list(folder)), FileStatus::name);
  }

  /** A folder's parts, one after another. */
  byte[] bytes(String folder) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    gfs.list(folder).forEach(part -> all.writeBytes(gfs.read(part.path())));
    return all.toByteArray();
  }

  String text(String folder) {
    return new String(bytes(folder), UTF_8);
  }
}
