package dev.quarry.consensus.cluster;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Method.Access;
import dev.quarry.consensus.proto.IssuedToken;
import dev.quarry.consensus.proto.Member;
import dev.quarry.consensus.proto.MemberList;
import dev.quarry.consensus.proto.MetricList;
import dev.quarry.consensus.proto.NodeReport;
import dev.quarry.consensus.proto.Obstacles;
import dev.quarry.consensus.proto.TokenRequest;
import dev.quarry.consensus.proto.User;
import dev.quarry.consensus.proto.UserList;
import dev.quarry.consensus.proto.VoteChange;
import java.time.Duration;

/** The calls that concern the cluster as a whole. */
public final class ClusterProtocol {
  /** Served by every node. One that is this slow to answer is shown as down. */
  public static final Method<Nothing, NodeReport> DESCRIBE =
      Method.of("node.describe", Access.USER, Nothing.parser(), NodeReport.parser())
          .withTimeout(Duration.ofSeconds(3));

  /** Served by every node. */
  public static final Method<Nothing, MetricList> METRICS =
      Method.of("node.metrics", Access.ADMIN, Nothing.parser(), MetricList.parser());

  public static final Method<Member, Nothing> REGISTER =
      Method.of("cluster.register", Access.NODE, Member.parser(), Nothing.parser());

  public static final Method<Nothing, MemberList> MEMBERS =
      Method.of("cluster.members", Access.USER, Nothing.parser(), MemberList.parser());

  /** Asks whether the masters can give work to all of these nodes. */
  public static final Method<MemberList, Obstacles> OBSTACLES =
      Method.of("cluster.obstacles", Access.ADMIN, MemberList.parser(), Obstacles.parser());

  public static final Method<VoteChange, Nothing> SET_VOTING =
      Method.of("cluster.set-voting", Access.NODE, VoteChange.parser(), Nothing.parser());

  public static final Method<User, IssuedToken> ADD_USER =
      Method.of("user.add", Access.ADMIN, User.parser(), IssuedToken.parser());

  public static final Method<User, Nothing> REMOVE_USER =
      Method.of("user.remove", Access.ADMIN, User.parser(), Nothing.parser()).takingEffectOnce();

  public static final Method<Nothing, UserList> USERS =
      Method.of("user.list", Access.ADMIN, Nothing.parser(), UserList.parser());

  public static final Method<TokenRequest, IssuedToken> ISSUE_TOKEN =
      Method.of("user.token", Access.USER, TokenRequest.parser(), IssuedToken.parser());

  /** The scope of a token that may read metrics over HTTP and do nothing else. */
  public static final String METRICS_SCOPE = "metrics";

  private ClusterProtocol() {}
}
