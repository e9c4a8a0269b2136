package dev.quarry.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import dev.quarry.common.Threads;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.apache.ratis.client.impl.ClientProtoUtils;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces a dead leader at once, so that the election timeout can be long enough for a busy one.
 *
 * <p>When a connection closes, a follower knocks at the leader's port. A slow or paused leader's
 * kernel still accepts; a refusal means that the process is gone. The followers then compare logs,
 * and only the one that must win stands. A wrong guess costs an election, never safety.
 */
final class LeaderWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderWatch.class);
  private static final int KNOCK_TIMEOUT_MILLIS = 500;
  private static final int RETRY_MILLIS = 40;
  private static final int TRIES = 25;

  private final Supplier<RaftServer.Division> division;
  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(
          1, Threads.factory("leader-watch"), new ThreadPoolExecutor.DiscardPolicy());

  LeaderWatch(Supplier<RaftServer.Division> division) {
    this.division = division;
  }

  void connectionClosed() {
    thread.execute(() -> check(division.get().getInfo().getLeaderId(), TRIES));
  }

  /** Connects to the other followers now, so that a fail-over does not wait for handshakes. */
  void leaderChanged(RaftPeerId leader) {
    thread.schedule(() -> askOthers(leader), 1, SECONDS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void check(@Nullable RaftPeerId suspect, int triesLeft) {
    RaftServer.Division self = division.get();
    if (suspect == null
        || triesLeft == 0
        || !self.getInfo().isFollower()
        || !suspect.equals(self.getInfo().getLeaderId())) {
      return;
    }
    RaftPeer leader = self.getRaftConf().getPeer(suspect);
    TermIndex last = self.getRaftLog().getLastEntryTermIndex();
    if (leader != null && last != null && refusesConnections(leader) && mustWin(suspect, last)) {
      stand(suspect, last);
    } else {
      // A dying process closes its connections and its port one after another.
      thread.schedule(() -> check(suspect, triesLeft - 1), RETRY_MILLIS, MILLISECONDS);
    }
  }

  private static boolean refusesConnections(RaftPeer peer) {
    HostAndPort address = HostAndPort.fromString(peer.getAddress());
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(address.getHost(), address.getPort()), KNOCK_TIMEOUT_MILLIS);
      return false;
    } catch (IOException e) {
      return e instanceof ConnectException;
    }
  }

  /** Whether a majority answers and none has a longer log. Of equals, the first name stands. */
  private boolean mustWin(RaftPeerId leader, TermIndex last) {
    RaftServer.Division self = division.get();
    Map<String, TermIndex> others = askOthers(leader);
    for (Map.Entry<String, TermIndex> other : others.entrySet()) {
      int order = other.getValue().compareTo(last);
      if (order > 0 || (order == 0 && other.getKey().compareTo(self.getId().toString()) < 0)) {
        return false;
      }
    }
    return 1 + others.size() > self.getRaftConf().getCurrentPeers().size() / 2;
  }

  /** The last entry of each other follower that answers. A pre-vote tells it and binds nobody. */
  private Map<String, TermIndex> askOthers(RaftPeerId leader) {
    RaftServer.Division self = division.get();
    Map<String, TermIndex> lastEntries = new HashMap<>();
    if (!self.getInfo().isFollower()) {
      return lastEntries;
    }
    for (RaftPeer peer : self.getRaftConf().getCurrentPeers()) {
      if (peer.getId().equals(leader) || peer.getId().equals(self.getId())) {
        continue;
      }
      RequestVoteRequestProto question =
          RequestVoteRequestProto.newBuilder()
              .setServerRequest(
                  ClientProtoUtils.toRaftRpcRequestProtoBuilder(self.getMemberId(), peer.getId()))
              .setPreVote(true)
              .build();
      try {
        lastEntries.put(
            peer.getId().toString(),
            TermIndex.valueOf(
                self.getRaftServer().getServerRpc().requestVote(question).getLastEntry()));
      } catch (IOException | RuntimeException e) {
        LOG.debug("{} does not answer", peer.getId(), e);
      }
    }
    return lastEntries;
  }

  /** Starts an election as if the dead leader had handed over, which skips the timeouts. */
  private void stand(RaftPeerId leader, TermIndex last) {
    RaftServer.Division self = division.get();
    LOG.info("The leader {} is gone; standing for election", leader);
    RaftGroupMemberId from = RaftGroupMemberId.valueOf(leader, self.getMemberId().getGroupId());
    try {
      self.getRaftServer()
          .startLeaderElection(
              StartLeaderElectionRequestProto.newBuilder()
                  .setServerRequest(
                      ClientProtoUtils.toRaftRpcRequestProtoBuilder(from, self.getId()))
                  .setLeaderLastEntry(last.toProto())
                  .build());
    } catch (IOException e) {
      LOG.warn("Cannot stand for election before the timeout", e);
    }
  }
}
