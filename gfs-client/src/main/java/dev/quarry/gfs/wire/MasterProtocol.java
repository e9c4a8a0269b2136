package dev.quarry.gfs.wire;

import static dev.quarry.common.rpc.Method.Access.ADMIN;
import static dev.quarry.common.rpc.Method.Access.NODE;
import static dev.quarry.common.rpc.Method.Access.USER;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.AppendTargetRequest;
import dev.quarry.gfs.proto.ClusterReport;
import dev.quarry.gfs.proto.ConcatRequest;
import dev.quarry.gfs.proto.DrainRequest;
import dev.quarry.gfs.proto.EditRequest;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.HeartbeatReply;
import dev.quarry.gfs.proto.ListReply;
import dev.quarry.gfs.proto.ListRequest;
import dev.quarry.gfs.proto.LocateReply;
import dev.quarry.gfs.proto.LocateRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.PathRequest;
import dev.quarry.gfs.proto.ReleaseReply;
import dev.quarry.gfs.proto.ReleaseRequest;
import dev.quarry.gfs.proto.ReplaceRequest;
import dev.quarry.gfs.proto.SealReply;
import dev.quarry.gfs.proto.SealRequest;
import dev.quarry.gfs.proto.SetReplicationRequest;
import dev.quarry.gfs.proto.SnapshotRequest;
import dev.quarry.gfs.proto.StepReply;
import dev.quarry.gfs.proto.TrashReply;
import dev.quarry.gfs.proto.TrashRequest;
import dev.quarry.gfs.proto.TruncateRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.proto.WriteRequest;
import java.time.Duration;

/** The methods of the GFS master. */
public final class MasterProtocol {
  public static final Method<PathRequest, EntryInfo> STAT =
      Method.of("gfs.Stat", USER, PathRequest.parser(), EntryInfo.parser());

  public static final Method<ListRequest, ListReply> LIST =
      Method.of("gfs.List", USER, ListRequest.parser(), ListReply.parser());

  public static final Method<LocateRequest, LocateReply> LOCATE =
      Method.of("gfs.Locate", USER, LocateRequest.parser(), LocateReply.parser());

  public static final Method<EditRequest, Nothing> EDIT =
      Method.of("gfs.Edit", USER, EditRequest.parser(), Nothing.parser()).takingEffectOnce();

  /** Makes an open chunk, which the session holds until it finishes it. */
  public static final Method<AllocateRequest, LocatedChunk> ALLOCATE =
      Method.of("gfs.Allocate", USER, AllocateRequest.parser(), LocatedChunk.parser())
          .takingEffectOnce();

  public static final Method<WriteRequest, WriteReply> WRITE =
      Method.of("gfs.Write", USER, WriteRequest.parser(), WriteReply.parser()).takingEffectOnce();

  public static final Method<ReleaseRequest, ReleaseReply> RELEASE =
      Method.of("gfs.Release", USER, ReleaseRequest.parser(), ReleaseReply.parser());

  /** Ends a chunk's appends and fixes its length, or reports the length fixed before. */
  public static final Method<SealRequest, SealReply> SEAL =
      Method.of("gfs.Seal", USER, SealRequest.parser(), SealReply.parser());

  /** The open chunk that takes a file's records. It creates the file and the chunk if need be. */
  public static final Method<AppendTargetRequest, LocatedChunk> APPEND_TARGET =
      Method.of("gfs.AppendTarget", USER, AppendTargetRequest.parser(), LocatedChunk.parser());

  public static final Method<TruncateRequest, StepReply> TRUNCATE =
      Method.of("gfs.Truncate", USER, TruncateRequest.parser(), StepReply.parser())
          .takingEffectOnce();

  public static final Method<SetReplicationRequest, StepReply> SET_REPLICATION =
      Method.of("gfs.SetReplication", USER, SetReplicationRequest.parser(), StepReply.parser());

  public static final Method<ConcatRequest, Nothing> CONCAT =
      Method.of("gfs.Concat", USER, ConcatRequest.parser(), Nothing.parser()).takingEffectOnce();

  public static final Method<SnapshotRequest, Nothing> SNAPSHOT =
      Method.of("gfs.Snapshot", USER, SnapshotRequest.parser(), Nothing.parser())
          .takingEffectOnce()
          .withTimeout(Duration.ofHours(1));

  public static final Method<TrashRequest, TrashReply> TRASH =
      Method.of("gfs.Trash", USER, TrashRequest.parser(), TrashReply.parser());

  public static final Method<Nothing, ClusterReport> REPORT =
      Method.of("gfs.Report", USER, Nothing.parser(), ClusterReport.parser());

  public static final Method<DrainRequest, Nothing> DRAIN =
      Method.of("gfs.Drain", ADMIN, DrainRequest.parser(), Nothing.parser());

  public static final Method<Nothing, Nothing> REBALANCE =
      Method.of("gfs.Rebalance", ADMIN, Nothing.parser(), Nothing.parser());

  public static final Method<Heartbeat, HeartbeatReply> HEARTBEAT =
      Method.of("gfs.Heartbeat", NODE, Heartbeat.parser(), HeartbeatReply.parser())
          .withTimeout(Duration.ofSeconds(3));

  public static final Method<ReplaceRequest, Nothing> REPLACE =
      Method.of("gfs.Replace", NODE, ReplaceRequest.parser(), Nothing.parser()).takingEffectOnce();

  private MasterProtocol() {}
}
