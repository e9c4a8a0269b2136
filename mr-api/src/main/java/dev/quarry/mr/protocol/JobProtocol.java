package dev.quarry.mr.protocol;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Method.Access;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.AttemptPage;
import dev.quarry.mr.proto.AttemptsRequest;
import dev.quarry.mr.proto.FetchReply;
import dev.quarry.mr.proto.FetchRequest;
import dev.quarry.mr.proto.JobList;
import dev.quarry.mr.proto.JobRef;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.MapOutputs;
import dev.quarry.mr.proto.MapOutputsRequest;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.TaskSpec;
import dev.quarry.mr.proto.WaitRequest;
import dev.quarry.mr.proto.WorkerOrders;
import dev.quarry.mr.proto.WorkerReport;
import java.time.Duration;

/** The methods of the job master and of the workers. */
public final class JobProtocol {
  private JobProtocol() {}

  /** What users call on the master. */
  public static final class Jobs {
    public static final Method<JobSpec, JobStatus> SUBMIT =
        Method.of("mr.submit", Access.USER, JobSpec.parser(), JobStatus.parser())
            .takingEffectOnce();
    public static final Method<WaitRequest, JobStatus> WAIT =
        Method.of("mr.wait", Access.USER, WaitRequest.parser(), JobStatus.parser());
    public static final Method<JobRef, JobStatus> KILL =
        Method.of("mr.kill", Access.USER, JobRef.parser(), JobStatus.parser());

    private Jobs() {}
  }

  /** What users call on the master to look back. */
  public static final class History {
    public static final Method<Nothing, JobList> LIST =
        Method.of("mr.list", Access.USER, Nothing.parser(), JobList.parser());
    public static final Method<AttemptsRequest, AttemptPage> ATTEMPTS =
        Method.of("mr.attempts", Access.USER, AttemptsRequest.parser(), AttemptPage.parser());

    private History() {}
  }

  /** What the master and its workers call on each other. */
  public static final class Nodes {
    public static final Method<WorkerReport, WorkerOrders> REPORT =
        Method.of("mr.report", Access.NODE, WorkerReport.parser(), WorkerOrders.parser())
            .withTimeout(Duration.ofSeconds(3));
    public static final Method<TaskSpec, Nothing> START =
        Method.of("mr.start", Access.NODE, TaskSpec.parser(), Nothing.parser());
    public static final Method<AttemptId, Nothing> STOP =
        Method.of("mr.stop", Access.NODE, AttemptId.parser(), Nothing.parser());

    private Nodes() {}
  }

  /** What tasks call, as their job's owner. */
  public static final class Tasks {
    public static final Method<SplitPage, Nothing> ADD_SPLITS =
        Method.of("mr.add-splits", Access.USER, SplitPage.parser(), Nothing.parser());
    public static final Method<MapOutputsRequest, MapOutputs> MAP_OUTPUTS =
        Method.of("mr.map-outputs", Access.USER, MapOutputsRequest.parser(), MapOutputs.parser());
    public static final Method<FetchRequest, FetchReply> FETCH =
        Method.of("mr.fetch", Access.USER, FetchRequest.parser(), FetchReply.parser());

    private Tasks() {}
  }
}
