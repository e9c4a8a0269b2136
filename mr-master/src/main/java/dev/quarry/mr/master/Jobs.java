package dev.quarry.mr.master;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Claims;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptPage;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.AttemptsRequest;
import dev.quarry.mr.proto.JobList;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.protocol.JobLimits;
import dev.quarry.mr.protocol.JobStates;
import dev.quarry.mr.schedule.Scheduler;
import java.util.List;

/** Serves requests during one term of leadership. Every method runs under the store's lock. */
final class Jobs {
  private static final int ATTEMPTS_PER_PAGE = 200;

  final Scheduler scheduler;
  final StoreEffects effects;

  Jobs(Scheduler scheduler, StoreEffects effects, View saved) {
    this.scheduler = scheduler;
    this.effects = effects;
    for (JobStatus job : JobTables.all(saved, JobTables.JOBS, Key.EMPTY)) {
      if (!JobStates.hasEnded(job.getState())) {
        List<Winner> winners = JobTables.all(saved, JobTables.WINNERS, Key.of(job.getNumber()));
        scheduler.restore(job, JobTables.splits(saved, job), winners);
      }
    }
  }

  JobStatus submit(Transaction transaction, Identity caller, JobSpec spec) {
    if (!caller.isAdmin()) {
      throw new QuarryException(
          ErrorCode.PERMISSION_DENIED,
          "only the administrator may run jobs, because tasks run under the nodes' own account");
    }
    JobLimits.check(spec);
    JobStatus earlier = spec.getId().isEmpty() ? null : JobTables.find(transaction, spec.getId());
    if (earlier != null && !hasFailed(earlier)) {
      if (!earlier.getOwner().getUser().equals(caller.name()) || !earlier.getSpec().equals(spec)) {
        throw new QuarryException(
            ErrorCode.ALREADY_EXISTS,
            "the id " + spec.getId() + " belongs to a job with another owner or other arguments");
      }
      return current(earlier);
    }
    long number = JobTables.lastJob(transaction) + 1;
    JobStatus job =
        JobStatus.newBuilder()
            .setNumber(number)
            .setId(spec.getId().isEmpty() ? JobLimits.GENERATED_ID + number : spec.getId())
            .setOwner(ownerClaims(caller))
            .setSpec(spec)
            .setSubmittedMillis(transaction.now())
            .build();
    scheduler.submit(job);
    JobTables.add(transaction, job);
    return job;
  }

  JobStatus status(View view, Identity caller, String id) {
    JobStatus job = JobTables.find(view, id);
    if (job == null || !mayUse(caller, job)) {
      throw new QuarryException(
          ErrorCode.NOT_FOUND, "there is no job " + id + "; see 'quarry job list'");
    }
    return current(job);
  }

  JobStatus kill(View view, Identity caller, String id) {
    JobStatus job = status(view, caller, id);
    scheduler.kill(job.getNumber());
    return job;
  }

  JobList list(View view, Identity caller) {
    JobList.Builder list = JobList.newBuilder();
    for (JobStatus job : JobTables.all(view, JobTables.JOBS, Key.EMPTY)) {
      if (mayUse(caller, job)) {
        JobSpec.Builder name = JobSpec.newBuilder().setName(job.getSpec().getName());
        list.addJobs(current(job).toBuilder().setSpec(name));
      }
    }
    return list.build();
  }

  AttemptPage attempts(View view, Identity caller, AttemptsRequest request) {
    long job = status(view, caller, request.getId()).getNumber();
    List<Row<AttemptStatus>> rows =
        view.scan(
            JobTables.ATTEMPTS, Key.of(job), Key.of(job, request.getFrom()), ATTEMPTS_PER_PAGE);
    AttemptPage.Builder page = AttemptPage.newBuilder();
    rows.forEach(row -> page.addAttempts(row.value()));
    return rows.size() < ATTEMPTS_PER_PAGE
        ? page.addAllAttempts(scheduler.runningAttempts(job)).build()
        : page.setNext(rows.get(rows.size() - 1).value().getId().getNumber() + 1).build();
  }

  /** Returns the scheduler, if the caller may act for the attempt's job. */
  Scheduler schedulerFor(View view, Identity caller, AttemptId attempt) {
    JobStatus job = view.get(JobTables.JOBS, Key.of(attempt.getJob()));
    if (job == null || !mayUse(caller, job)) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the job is not the caller's");
    }
    return scheduler;
  }

  /** An end is only ever told from a saved row, so that no reply reveals one that could be lost. */
  private JobStatus current(JobStatus saved) {
    return scheduler.status(saved.getNumber()).orElse(saved);
  }

  private static boolean hasFailed(JobStatus job) {
    return job.getOutcome() == JobState.FAILED || job.getOutcome() == JobState.KILLED;
  }

  private static boolean mayUse(Identity caller, JobStatus job) {
    return caller.isAdmin() || caller.name().equals(job.getOwner().getUser());
  }

  /** A job outlives its submitter's token, and its tasks never pass for nodes. */
  private static Claims ownerClaims(Identity caller) {
    Claims.Builder claims = caller.claims().toBuilder().clearExpiresMillis();
    return (caller.isNode() ? claims.setRole(Claims.Role.ADMIN) : claims).build();
  }
}
