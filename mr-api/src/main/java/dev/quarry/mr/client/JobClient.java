package dev.quarry.mr.client;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.gfs.Gfs;
import dev.quarry.mr.proto.AttemptPage;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.AttemptsRequest;
import dev.quarry.mr.proto.JobRef;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobState;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.WaitRequest;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.protocol.JobStates;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs jobs on a cluster. Thread-safe. Failures are {@link QuarryException}s. */
public final class JobClient implements AutoCloseable {
  /** How often a waiting client hears of progress. It hears of the end at once. */
  private static final int PROGRESS_MILLIS = 500;

  private final Masters masters;
  private final boolean ownsMasters;

  /** Uses connections that stay the caller's to close. */
  public JobClient(Masters masters) {
    this(masters, false);
  }

  private JobClient(Masters masters, boolean ownsMasters) {
    this.masters = masters;
    this.ownsMasters = ownsMasters;
  }

  public static JobClient connect(Profile profile) {
    return new JobClient(Masters.connect(profile), true);
  }

  /** Throws with the job's error, unless it succeeded or was skipped. */
  public static JobStatus requireSuccess(JobStatus job) {
    if (job.getState() == JobState.KILLED) {
      throw new QuarryException(ErrorCode.CANCELLED, job.getId() + " was killed");
    } else if (!JobStates.isSuccess(job.getState())) {
      throw new QuarryException(ErrorCode.USER_CODE, job.getId() + " failed: " + job.getError());
    }
    return job;
  }

  /** Submits a job and waits for it. Throws if it fails. */
  public JobStatus run(JobRequest request) {
    return requireSuccess(await(submit(request).getId(), progress -> {}));
  }

  /** Returns once the job is durably recorded. */
  public JobStatus submit(JobRequest request) {
    request.check();
    JobSpec spec = request.spec();
    if (!request.jars().isEmpty()) {
      String user = masters.transport().token().identity().name();
      try (Gfs gfs = new Gfs(masters)) {
        List<String> hashes =
            request.jars().stream().map(jar -> JobJars.upload(gfs, user, jar)).toList();
        spec = spec.toBuilder().addAllJars(hashes).build();
      }
    }
    return masters.call(JobProtocol.Jobs.SUBMIT, spec);
  }

  public JobStatus status(String id) {
    return masters.call(JobProtocol.Jobs.WAIT, WaitRequest.newBuilder().setId(id).build());
  }

  /** Waits for a job to end, however it ends, and meanwhile tells of its progress. */
  public JobStatus await(String id, Consumer<JobStatus> progress) {
    WaitRequest request = WaitRequest.newBuilder().setId(id).setMillis(PROGRESS_MILLIS).build();
    while (true) {
      JobStatus job = masters.call(JobProtocol.Jobs.WAIT, request);
      if (JobStates.hasEnded(job.getState())) {
        return job;
      }
      progress.accept(job);
    }
  }

  /** Stops a job and waits for it to end. One that has begun to commit still succeeds. */
  public JobStatus kill(String id) {
    masters.call(JobProtocol.Jobs.KILL, JobRef.newBuilder().setId(id).build());
    return await(id, progress -> {});
  }

  /** The jobs that the caller may see, oldest first. */
  public List<JobStatus> list() {
    return masters.call(JobProtocol.History.LIST, Nothing.getDefaultInstance()).getJobsList();
  }

  /** A job's attempts with their logs: those that have ended, then those still running. */
  public List<AttemptStatus> attempts(String id) {
    List<AttemptStatus> attempts = new ArrayList<>();
    AttemptsRequest.Builder request = AttemptsRequest.newBuilder().setId(id);
    do {
      AttemptPage page = masters.call(JobProtocol.History.ATTEMPTS, request.build());
      attempts.addAll(page.getAttemptsList());
      request.setFrom(page.getNext());
    } while (request.getFrom() != 0);
    return attempts;
  }

  @Override
  public void close() {
    if (ownsMasters) {
      masters.close();
    }
  }
}
