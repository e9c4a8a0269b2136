package dev.quarry.consensus.raft;

import com.codahale.metrics.MetricRegistry;
import com.google.common.net.HostAndPort;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.proto.RaftMessage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;

/**
 * One master's links to the others. They have a port and threads of their own, so that busy clients
 * cannot hold up a heartbeat. A single master opens no port.
 */
final class RaftLinks implements RaftServerRpc {
  /**
   * A follower whose answer was not needed for a majority is sent its next entries this much later,
   * together. That saves it most of its syncs, and delays a commit only once, when another fails.
   */
  private static final Duration SPARE_FOLLOWER_REST = Duration.ofMillis(5);

  private final MemberConfig config;
  private final RaftServer raft;
  private final Runnable onConnectionClosed;
  private final Transport transport;
  private final ExecutorService blockingCalls = Threads.pool("raft-call", 4);
  private volatile @Nullable RpcServer server;
  private volatile @Nullable CompletableFuture<?> leaderConnection;

  @FunctionalInterface
  private interface Responder {
    MessageLite respond(byte[] request) throws IOException;
  }

  RaftLinks(MemberConfig config, RaftServer raft, Runnable onConnectionClosed) {
    this.config = config;
    this.raft = raft;
    this.onConnectionClosed = onConnectionClosed;
    this.transport = new Transport(config.key().issue(Identity.node()));
  }

  @Override
  public void start() {
    if (!config.alone()) {
      RpcServer listening =
          new RpcServer(getInetSocketAddress(), transport, config.key(), new MetricRegistry());
      server = listening;
      listening.serve(RaftProtocol.APPEND, this::takeEntries);
      serve(
          listening,
          RaftProtocol.VOTE,
          bytes -> raft.requestVote(RequestVoteRequestProto.parseFrom(bytes)));
      serve(
          listening,
          RaftProtocol.STAND,
          bytes -> raft.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(bytes)));
      serve(
          listening,
          RaftProtocol.INSTALL,
          bytes -> raft.installSnapshot(InstallSnapshotRequestProto.parseFrom(bytes)));
      listening.start();
    }
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    AppendEntriesReplyProto reply =
        AppendEntriesReplyProto.parseFrom(
            call(RaftProtocol.APPEND, request.getServerRequest(), request));
    long committed = raft.getDivision(RaftMember.GROUP).getRaftLog().getLastCommittedIndex();
    if (reply.getMatchIndex() >= 0
        && reply.getMatchIndex() <= committed
        && request.getEntriesCount() > 0) {
      LockSupport.parkNanos(SPARE_FOLLOWER_REST.toNanos());
    }
    return reply;
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return RequestVoteReplyProto.parseFrom(
        call(RaftProtocol.VOTE, request.getServerRequest(), request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return StartLeaderElectionReplyProto.parseFrom(
        call(RaftProtocol.STAND, request.getServerRequest(), request));
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return InstallSnapshotReplyProto.parseFrom(
        call(RaftProtocol.INSTALL, request.getServerRequest(), request));
  }

  @Override
  public RpcType getRpcType() {
    return new RaftNetwork();
  }

  @Override
  public InetSocketAddress getInetSocketAddress() {
    HostAndPort address = config.addressOf(config.name());
    return new InetSocketAddress(address.getHost(), address.getPort());
  }

  /** Addresses come from the configuration, and the transport connects again by itself. */
  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

  @Override
  public void close() {
    RpcServer listening = server;
    if (listening != null) {
      listening.close();
    }
    transport.close();
    blockingCalls.shutdown();
  }

  @SuppressWarnings("ReferenceEquality") // a connection has one future, which stands for it
  private CompletableFuture<RaftMessage> takeEntries(Call call, RaftMessage request)
      throws IOException {
    if (leaderConnection != call.disconnected()) {
      leaderConnection = call.disconnected();
      call.disconnected().thenRun(onConnectionClosed);
    }
    return raft.appendEntriesAsync(
            AppendEntriesRequestProto.parseFrom(request.getBody().toByteArray()))
        .thenApply(RaftProtocol::wrap);
  }

  private void serve(RpcServer on, Method<RaftMessage, RaftMessage> method, Responder responder) {
    on.serve(
        method,
        (call, request) ->
            Futures.supply(
                blockingCalls,
                () -> RaftProtocol.wrap(responder.respond(request.getBody().toByteArray()))));
  }

  private byte[] call(
      Method<RaftMessage, RaftMessage> method, RaftRpcRequestProto header, MessageLite request)
      throws IOException {
    try {
      String address = config.addressOf(header.getReplyId().toStringUtf8()).toString();
      return Futures.await(transport.endpoint(address).call(method, RaftProtocol.wrap(request)))
          .getBody()
          .toByteArray();
    } catch (QuarryException e) {
      // Ratis retries any other IOException, and stops its threads by interrupting them.
      throw Thread.currentThread().isInterrupted()
          ? new InterruptedIOException()
          : e.toIoException();
    }
  }
}
