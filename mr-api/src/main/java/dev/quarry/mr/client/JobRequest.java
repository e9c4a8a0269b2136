package dev.quarry.mr.client;

import dev.quarry.common.settings.Units;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.Param;
import dev.quarry.mr.protocol.JobLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A job to submit. The methods match the options of {@code quarry job run}. */
public final class JobRequest {
  private final JobSpec.Builder spec =
      JobSpec.newBuilder()
          .setMemory(512L * Units.MB)
          .setMaxAttempts(4)
          .setTaskTimeoutMillis(Duration.ofMinutes(10).toMillis());
  private final List<Path> jars = new ArrayList<>();

  /** Names a {@link dev.quarry.mr.JobDefinition}. Unless it is bundled, add its {@link #jar}. */
  public JobRequest(String className) {
    spec.setClassName(className).setName(className.substring(className.lastIndexOf('.') + 1));
  }

  /** Adds a local jar to the job's class path. */
  public JobRequest jar(Path jar) {
    jars.add(jar);
    return this;
  }

  public JobRequest arg(String arg) {
    spec.addArgs(arg);
    return this;
  }

  public JobRequest param(String name, String value) {
    spec.addParams(Param.newBuilder().setName(name).setValue(value));
    return this;
  }

  /** Adds a file, a folder or a glob. */
  public JobRequest input(String path) {
    spec.addInputs(path);
    return this;
  }

  public JobRequest output(String path) {
    spec.setOutput(path);
    return this;
  }

  public JobRequest reducers(int count) {
    spec.setReducers(count);
    return this;
  }

  public JobRequest splitSize(long bytes) {
    spec.setSplitSize(bytes);
    return this;
  }

  /** Sets the heap of each task. */
  public JobRequest memory(long bytes) {
    spec.setMemory(bytes);
    return this;
  }

  /** Sets the replication of the output. */
  public JobRequest replicas(int count) {
    spec.setReplicas(count);
    return this;
  }

  public JobRequest maxAttempts(int count) {
    spec.setMaxAttempts(count);
    return this;
  }

  /** Sets how long a task may go without progress. */
  public JobRequest taskTimeout(Duration timeout) {
    spec.setTaskTimeoutMillis(timeout.toMillis());
    return this;
  }

  /** Jobs of higher priority get free slots first. */
  public JobRequest priority(int priority) {
    spec.setPriority(priority);
    return this;
  }

  public JobRequest name(String name) {
    spec.setName(name);
    return this;
  }

  /** Submitting the same job under the same id again joins the first, unless that failed. */
  public JobRequest id(String id) {
    spec.setId(id);
    return this;
  }

  public JobRequest ifExists(IfExists policy) {
    spec.setIfExists(JobSpec.Existing.valueOf(policy.name()));
    return this;
  }

  /** Throws if the job is past a limit, as submitting it would. */
  public void check() {
    JobLimits.check(spec());
  }

  JobSpec spec() {
    return spec.build();
  }

  List<Path> jars() {
    return jars;
  }
}
