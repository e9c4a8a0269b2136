package dev.quarry.gfs.wire;

import static dev.quarry.common.rpc.Method.Access.NODE;
import static dev.quarry.common.rpc.Method.Access.USER;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.gfs.proto.AppendReply;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.CompactRequest;
import dev.quarry.gfs.proto.CopyRequest;
import dev.quarry.gfs.proto.DeleteRequest;
import dev.quarry.gfs.proto.FenceReply;
import dev.quarry.gfs.proto.FenceRequest;
import dev.quarry.gfs.proto.FindRecordReply;
import dev.quarry.gfs.proto.FindRecordRequest;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LengthReply;
import dev.quarry.gfs.proto.ReadRawRequest;
import dev.quarry.gfs.proto.ReadRequest;
import dev.quarry.gfs.proto.ReplicaFileReply;
import dev.quarry.gfs.proto.VerifyReply;
import java.time.Duration;

/** The methods of a chunkserver. Those open to users need a grant from the master. */
public final class ChunkProtocol {
  /** Replies once every replica from this one on has the append, on disk if it asks for that. */
  public static final Method<AppendRequest, AppendReply> APPEND =
      Method.of("chunk.Append", USER, AppendRequest.parser(), AppendReply.parser())
          .withTimeout(Duration.ofSeconds(20));

  public static final Method<ReadRequest, Nothing> READ =
      Method.of("chunk.Read", USER, ReadRequest.parser(), Nothing.parser());

  /** Asks an open chunk's primary how much of it is durable on every replica. */
  public static final Method<GrantRequest, LengthReply> LENGTH =
      Method.of("chunk.Length", USER, GrantRequest.parser(), LengthReply.parser())
          .withTimeout(Duration.ofSeconds(3));

  /** Tells a reader on the same host where to find the replica. */
  public static final Method<GrantRequest, ReplicaFileReply> REPLICA_FILE =
      Method.of("chunk.ReplicaFile", USER, GrantRequest.parser(), ReplicaFileReply.parser())
          .withTimeout(Duration.ofSeconds(1));

  /** Checks every block, and tells the master of any damage. */
  public static final Method<GrantRequest, VerifyReply> VERIFY =
      Method.of("chunk.Verify", USER, GrantRequest.parser(), VerifyReply.parser())
          .withTimeout(Duration.ofMinutes(1));

  public static final Method<FindRecordRequest, FindRecordReply> FIND_RECORD =
      Method.of("chunk.FindRecord", USER, FindRecordRequest.parser(), FindRecordReply.parser());

  /** Makes a replica refuse appends for good. */
  public static final Method<FenceRequest, FenceReply> FENCE =
      Method.of("chunk.Fence", NODE, FenceRequest.parser(), FenceReply.parser())
          .withTimeout(Duration.ofSeconds(3));

  public static final Method<CopyRequest, Nothing> COPY =
      Method.of("chunk.Copy", NODE, CopyRequest.parser(), Nothing.parser())
          .withTimeout(Duration.ofMinutes(5));

  public static final Method<ReadRawRequest, Nothing> READ_RAW =
      Method.of("chunk.ReadRaw", NODE, ReadRawRequest.parser(), Nothing.parser());

  public static final Method<DeleteRequest, Nothing> DELETE =
      Method.of("chunk.Delete", NODE, DeleteRequest.parser(), Nothing.parser())
          .withTimeout(Duration.ofMinutes(1));

  public static final Method<CompactRequest, Nothing> COMPACT =
      Method.of("chunk.Compact", NODE, CompactRequest.parser(), Nothing.parser())
          .withTimeout(Duration.ofMinutes(5));

  /** A new leader asks for a heartbeat at once. */
  public static final Method<Nothing, Nothing> WAKE =
      Method.of("chunk.Wake", NODE, Nothing.parser(), Nothing.parser());

  private ChunkProtocol() {}
}
