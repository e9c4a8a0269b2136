package dev.quarry.lock.wire;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Method.Access;
import dev.quarry.lock.proto.AclRequest;
import dev.quarry.lock.proto.AcquireReply;
import dev.quarry.lock.proto.AcquireRequest;
import dev.quarry.lock.proto.DeleteRequest;
import dev.quarry.lock.proto.Fence;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.KeepAliveReply;
import dev.quarry.lock.proto.KeepAliveRequest;
import dev.quarry.lock.proto.ListReply;
import dev.quarry.lock.proto.ListRequest;
import dev.quarry.lock.proto.OpenReply;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.proto.PathRequest;
import dev.quarry.lock.proto.ReadReply;
import dev.quarry.lock.proto.ReadRequest;
import dev.quarry.lock.proto.Status;
import dev.quarry.lock.proto.Verdict;
import dev.quarry.lock.proto.WatchRequest;
import dev.quarry.lock.proto.WriteReply;
import dev.quarry.lock.proto.WriteRequest;
import java.time.Duration;

/** The lock service's calls. */
public final class LockProtocol {
  /** The longest that a master keeps a claim's call unanswered: well within its timeout. */
  public static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  public static final Method<ReadRequest, ReadReply> READ =
      method("read", ReadRequest.parser(), ReadReply.parser());
  public static final Method<PathRequest, Status> STAT =
      method("stat", PathRequest.parser(), Status.parser());
  public static final Method<ListRequest, ListReply> LIST =
      method("list", ListRequest.parser(), ListReply.parser());
  public static final Method<WriteRequest, WriteReply> WRITE =
      method("write", WriteRequest.parser(), WriteReply.parser()).takingEffectOnce();
  public static final Method<DeleteRequest, Nothing> DELETE =
      method("delete", DeleteRequest.parser(), Nothing.parser()).takingEffectOnce();
  public static final Method<PathRequest, Nothing> MKDIRS =
      method("mkdirs", PathRequest.parser(), Nothing.parser()).takingEffectOnce();
  public static final Method<AclRequest, Nothing> SET_ACL =
      method("set-acl", AclRequest.parser(), Nothing.parser()).takingEffectOnce();

  public static final Method<OpenRequest, OpenReply> OPEN =
      method("open", OpenRequest.parser(), OpenReply.parser()).takingEffectOnce();
  public static final Method<KeepAliveRequest, KeepAliveReply> KEEP_ALIVE =
      method("keep-alive", KeepAliveRequest.parser(), KeepAliveReply.parser());
  public static final Method<Handle, Nothing> CLOSE =
      method("close", Handle.parser(), Nothing.parser());

  /** A first call answers at once, with a sequencer or a ticket. One with a ticket waits. */
  public static final Method<AcquireRequest, AcquireReply> ACQUIRE =
      method("acquire", AcquireRequest.parser(), AcquireReply.parser());

  /** Gives up a claim, whether it is granted or still waits. */
  public static final Method<Handle, Nothing> RELEASE =
      method("release", Handle.parser(), Nothing.parser());

  public static final Method<Fence, Verdict> CHECK =
      method("check", Fence.parser(), Verdict.parser());

  public static final Method<WatchRequest, Nothing> WATCH =
      method("watch", WatchRequest.parser(), Nothing.parser());
  public static final Method<Handle, Nothing> UNWATCH =
      method("unwatch", Handle.parser(), Nothing.parser());

  private LockProtocol() {}

  private static <Q extends MessageLite, R extends MessageLite> Method<Q, R> method(
      String name, Parser<Q> request, Parser<R> reply) {
    return Method.of("lock." + name, Access.USER, request, reply);
  }
}
