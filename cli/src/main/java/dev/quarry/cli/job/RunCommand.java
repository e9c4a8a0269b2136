package dev.quarry.cli.job;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.proto.JobStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Run a job and wait for it. Ctrl-C kills it.",
    footer = {
      "  quarry job run wordcount --input /books --output /counts",
      "  quarry job run grep --pattern 'qu[a-z]+' --input '/logs/*.txt' --output /matches",
      "  quarry job run teragen --rows 1000000 --output /rows",
      "  quarry job run --jar my.jar com.example.MyJob --input /in --output /out -- ARG"
    })
final class RunCommand extends ReportingCommand {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description =
          "wordcount, grep, sort, teragen, terasort or teravalidate. With --jar, a class's name.")
  private String job = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARG",
      description = "For a job of your own. Put -- before them if one starts with a dash.")
  private List<String> arguments = new ArrayList<>();

  @Option(names = "--jar", paramLabel = "JAR", description = "The local jar that holds the job.")
  private @Nullable Path jar;

  @Option(names = "--pattern", paramLabel = "REGEX", description = "For grep, in RE2 syntax.")
  private @Nullable String pattern;

  @Option(names = "--rows", paramLabel = "N", description = "For teragen: how many records.")
  private @Nullable Long rows;

  @Mixin private JobOptions options = new JobOptions();

  @Override
  protected void run() {
    JobRequest request = request();
    JobClient client = new JobClient(masters());
    if (options.detach) {
      JobStatus submitted = client.submit(request);
      if (json) {
        out().json(JobViews.json(submitted));
      } else {
        out().line(submitted.getId());
      }
      return;
    }
    CompletableFuture<String> id = new CompletableFuture<>();
    onInterrupt(() -> JobWatch.killOnceSubmitted(client, id));
    try {
      id.complete(client.submit(request).getId());
    } finally {
      id.cancel(false);
    }
    JobWatch.report(JobWatch.follow(client, id.join()), json, out());
  }

  private JobRequest request() {
    if (pattern != null) {
      options.params.put("pattern", pattern);
    }
    if (rows != null) {
      options.params.put("rows", rows.toString());
    }
    JobRequest request = jar == null ? bundled() : new JobRequest(job).jar(jar);
    arguments.forEach(request::arg);
    try {
      options.applyTo(request).check();
    } catch (QuarryException e) {
      throw Exit.usage(e.getMessage());
    }
    return request;
  }

  private JobRequest bundled() {
    BundledJob bundled = BundledJob.named(job);
    expect("--input", bundled != BundledJob.TERAGEN, !options.inputs.isEmpty());
    expect("--output", true, options.output != null);
    expect("--pattern", bundled == BundledJob.GREP, options.params.containsKey("pattern"));
    expect("--rows", bundled == BundledJob.TERAGEN, options.params.containsKey("rows"));
    expect("further arguments", false, !arguments.isEmpty());
    return bundled.request();
  }

  private void expect(String what, boolean needed, boolean given) {
    if (needed != given) {
      throw Exit.usage(job + (needed ? " needs " : " takes no ") + what);
    }
  }
}
