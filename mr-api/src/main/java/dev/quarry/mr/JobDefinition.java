package dev.quarry.mr;

/**
 * What a job's class implements. It needs a public constructor without arguments.
 *
 * <p>Every task makes its own instance and calls {@link #define}, so nothing has to be
 * serialisable, and the job must come out the same each time.
 */
public interface JobDefinition {
  Job<?> define(JobContext context) throws Exception;
}
