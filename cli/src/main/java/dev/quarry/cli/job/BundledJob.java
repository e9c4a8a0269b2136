package dev.quarry.cli.job;

import dev.quarry.cli.shell.Exit;
import dev.quarry.common.settings.Spelling;
import dev.quarry.mr.client.JobRequest;
import dev.quarry.mr.protocol.JobStates;
import java.util.Arrays;
import java.util.List;

/** The jobs that come with Quarry. */
public enum BundledJob {
  WORDCOUNT("WordCount"),
  GREP("Grep"),
  SORT("Sort"),
  TERAGEN("TeraGen"),
  TERASORT("TeraSort"),
  TERAVALIDATE("TeraValidate");

  private final String className;

  BundledJob(String className) {
    this.className = className;
  }

  static BundledJob named(String name) {
    List<String> names = Arrays.stream(values()).map(JobStates::label).toList();
    if (!names.contains(name)) {
      throw Exit.usage(
          "unknown job '%s'; did you mean %s? A job of your own needs --jar"
              .formatted(name, Spelling.nearest(name, names)));
    }
    return values()[names.indexOf(name)];
  }

  /** Every task JVM has these classes, so there is no jar to upload. */
  public JobRequest request() {
    return new JobRequest("dev.quarry.mr.examples." + className).name(JobStates.label(this));
  }
}
