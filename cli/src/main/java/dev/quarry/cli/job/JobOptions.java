package dev.quarry.cli.job;

import dev.quarry.cli.shell.Quantities;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.client.JobRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that all jobs share. */
final class JobOptions {
  @Option(
      names = "--input",
      arity = "1..*",
      paramLabel = "PATH",
      description = "Files, folders or globs in the cluster.")
  List<String> inputs = new ArrayList<>();

  @Option(names = "--output", paramLabel = "DIR", description = "The folder to create.")
  @Nullable String output;

  @Option(
      names = "--if-exists",
      paramLabel = "WHAT",
      description = "What to do if the output exists: fail (default), skip or replace.")
  private IfExists ifExists = IfExists.FAIL;

  @Option(
      names = "--reducers",
      paramLabel = "R",
      description = "How many reducers, and so parts. Default: to suit the input and the cluster.")
  private @Nullable Integer reducers;

  @Option(
      names = "--split-size",
      paramLabel = "SIZE",
      converter = Quantities.Size.class,
      description = "The most input for one map. Default: one chunk, up to 64MB.")
  private @Nullable Long splitSize;

  @Option(
      names = "--lib",
      paramLabel = "JAR",
      description = "Another local jar that the job needs.")
  List<Path> libraries = new ArrayList<>();

  @Option(names = "--param", paramLabel = "K=V", description = "A parameter for the job's code.")
  Map<String, String> params = new TreeMap<>();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Quantities.Size.class,
      description = "The heap of each task, from 32MB up. Default: 512MB.")
  private @Nullable Long memory;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "Replicas of the output. Default: as for other files.")
  private @Nullable Integer replicas;

  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      description = "How often a task may fail before its job does. Default: 4.")
  private @Nullable Integer maxAttempts;

  @Option(
      names = "--task-timeout",
      paramLabel = "TIME",
      description = "How long a task may go without progress. Default: 10m.")
  private @Nullable Duration taskTimeout;

  @Option(
      names = "--priority",
      paramLabel = "N",
      description = "Jobs with a higher number get free slots first. Default: 0.")
  private int priority;

  @Option(names = "--name", paramLabel = "NAME", description = "What lists call the job.")
  private @Nullable String name;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The job's id. A second run with it joins the first, unless that failed.")
  private String id = "";

  @Option(names = "--detach", description = "Print the job's id and return at once.")
  boolean detach;

  /** Applies the options. The libraries go after any jar that the request has. */
  JobRequest applyTo(JobRequest request) {
    inputs.forEach(request::input);
    libraries.forEach(request::jar);
    params.forEach(request::param);
    Optional.ofNullable(output).ifPresent(request::output);
    Optional.ofNullable(reducers).ifPresent(request::reducers);
    Optional.ofNullable(splitSize).ifPresent(request::splitSize);
    Optional.ofNullable(memory).ifPresent(request::memory);
    Optional.ofNullable(replicas).ifPresent(request::replicas);
    Optional.ofNullable(maxAttempts).ifPresent(request::maxAttempts);
    Optional.ofNullable(taskTimeout).ifPresent(request::taskTimeout);
    Optional.ofNullable(name).ifPresent(request::name);
    return request.ifExists(ifExists).priority(priority).id(id);
  }
}
