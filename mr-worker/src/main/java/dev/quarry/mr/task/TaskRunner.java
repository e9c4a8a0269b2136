package dev.quarry.mr.task;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.mr.Job;
import dev.quarry.mr.JobDefinition;
import dev.quarry.mr.proto.Outcome;
import dev.quarry.mr.proto.TaskResult;
import dev.quarry.mr.proto.TaskSpec;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs an attempt of any kind on the calling thread. */
public final class TaskRunner {
  private TaskRunner() {}

  /**
   * Returns the attempt's result, whatever it throws.
   *
   * @param progressed is set whenever the attempt gets further
   */
  public static TaskResult run(TaskSpec task, Site site, AtomicBoolean progressed) {
    TaskContext context = new TaskContext(task, site, progressed);
    Thread thread = Thread.currentThread();
    ClassLoader ownLoader = thread.getContextClassLoader();
    try {
      ClassLoader loader = site.classLoader();
      thread.setContextClassLoader(loader);
      run(instantiate(task.getJob().getClassName(), loader).define(context), context);
      return context.result.setOutcome(Outcome.DONE).addAllCounters(context.counts()).build();
    } catch (InvocationTargetException e) {
      return TaskFailure.describe(requireNonNull(e.getCause()), context);
    } catch (Exception | Error e) {
      return TaskFailure.describe(e, context);
    } finally {
      thread.setContextClassLoader(ownLoader);
    }
  }

  private static void run(Job<?> job, TaskContext context) throws Exception {
    switch (context.task.getAttempt().getKind()) {
      case PLAN -> PlanTask.run(job, context);
      case MAP -> MapTask.run(job, context);
      case REDUCE -> ReduceTask.run((Job.Shuffled<?>) job, context);
      case COMMIT ->
          job.output()
              .committer(context)
              .commit(context.task.getReceiptsList().stream().map(Wire::bytes).toList());
      case CLEANUP -> job.output().committer(context).cleanUp();
      case UNRECOGNIZED ->
          throw new QuarryException(ErrorCode.UNSUPPORTED, "the task needs a newer worker");
    }
  }

  private static JobDefinition instantiate(String name, ClassLoader loader)
      throws InvocationTargetException {
    try {
      Class<?> type = Class.forName(name, false, loader);
      if (!JobDefinition.class.isAssignableFrom(type)) {
        throw unusable(name + " does not implement " + JobDefinition.class.getName());
      }
      return type.asSubclass(JobDefinition.class).getConstructor().newInstance();
    } catch (ClassNotFoundException e) {
      throw unusable("there is no class " + name + " in the job's jars");
    } catch (NoSuchMethodException | InstantiationException | IllegalAccessException e) {
      throw unusable(name + " must be a public class with a public constructor without arguments");
    }
  }

  private static QuarryException unusable(String why) {
    return new QuarryException(ErrorCode.INVALID_ARGUMENT, why);
  }
}
