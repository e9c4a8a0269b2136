package dev.quarry.consensus.raft;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Throwables;
import dev.quarry.consensus.disk.Database;
import dev.quarry.consensus.proto.KeyChange;
import dev.quarry.consensus.proto.LogBatch;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** This master's Ratis server. Safe for any thread. */
public final class RaftMember implements AutoCloseable {
  /** The same in every cluster: keys are what keeps clusters apart. */
  static final RaftGroupId GROUP = RaftGroupId.valueOf(new UUID(0, 1));

  private static final long STEP_DOWN_TIMEOUT_MILLIS = 10_000;

  private final MemberConfig config;
  private final BatchMachine machine;
  private final LeaderWatch watch = new LeaderWatch(this::division);
  private final RaftServer server;
  private final RaftServer.Division division;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();

  /**
   * Opens the member's files.
   *
   * @param voting false for a member that has no votes or entries on record, and so must neither
   *     vote nor stand until the leader has brought it up to date and added it
   */
  public RaftMember(
      MemberConfig config, boolean voting, Database.Config databaseConfig, RaftEvents events)
      throws IOException {
    this.config = config;
    machine =
        new BatchMachine(
            config, databaseConfig, events, config.alone() ? leader -> {} : watch::leaderChanged);
    RaftProperties properties = RaftTuning.properties(config);
    Parameters parameters = new Parameters();
    RaftNetwork.configure(config, properties, parameters, watch::connectionClosed);
    // Only a log that names no members yet goes by this list.
    List<RaftPeer> founders = voting ? peers(config.addresses().keySet()) : List.of();
    server =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(config.name()))
            .setGroup(RaftGroup.valueOf(GROUP, founders))
            .setStateMachine(machine)
            .setProperties(properties)
            .setParameters(parameters)
            .setOption(RaftStorage.StartupOption.RECOVER)
            .build();
    division = server.getDivision(GROUP);
  }

  public void start() throws IOException {
    try {
      server.start();
    } catch (CompletionException e) {
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    }
  }

  public Database database() {
    return machine.database();
  }

  /** The name of the master that this one believes to lead. */
  public Optional<String> leader() {
    return Optional.ofNullable(division.getInfo().getLeaderId()).map(RaftPeerId::toString);
  }

  /** The names of the masters that vote. */
  public Set<String> voters() {
    return division.getRaftConf().getCurrentPeers().stream()
        .map(peer -> peer.getId().toString())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Logs a batch. The future completes on the applying thread once the database holds the changes.
   * After a failure they may or may not be committed.
   */
  public CompletableFuture<Void> propose(long term, long sequence, List<KeyChange> changes) {
    byte[] entry =
        LogBatch.newBuilder()
            .setVersion(Database.VERSION)
            .setTerm(term)
            .setSequence(sequence)
            .addAllChanges(changes)
            .build()
            .toByteArray();
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(client)
            .setServerId(server.getId())
            .setGroupId(GROUP)
            .setCallId(calls.incrementAndGet())
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
            .build();
    // The server would pass the request to a pool and wait. Its division appends on this thread.
    return call(() -> ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request))
        .thenAccept(
            reply ->
                checkState(
                    BatchMachine.APPLIED.getContent().equals(reply.getMessage().getContent()),
                    "The batch was out of order"));
  }

  /** Ends the given term, if this member still leads in it. */
  public void stepDown(long term) {
    if (division.getInfo().isLeader() && division.getInfo().getCurrentTerm() == term) {
      call(
          () ->
              server.transferLeadershipAsync(
                  new TransferLeadershipRequest(
                      client,
                      server.getId(),
                      GROUP,
                      calls.incrementAndGet(),
                      null,
                      STEP_DOWN_TIMEOUT_MILLIS)));
    }
  }

  /** On the leader: gives a master a vote once it has caught up, or takes its vote away. */
  public CompletableFuture<Void> setVoting(String member, boolean voting) {
    Set<String> before = voters();
    Set<String> after = new TreeSet<>(before);
    if (voting) {
      after.add(member);
    } else {
      after.remove(member);
    }
    SetConfigurationRequest.Arguments change =
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(peers(before))
            .setServersInNewConf(peers(after))
            .build();
    return call(() ->
            server.setConfigurationAsync(
                new SetConfigurationRequest(
                    client, server.getId(), GROUP, calls.incrementAndGet(), change)))
        .thenAccept(reply -> {});
  }

  @Override
  public void close() throws IOException {
    watch.close();
    server.close();
    machine.close();
  }

  private RaftServer.Division division() {
    return division;
  }

  private List<RaftPeer> peers(Collection<String> names) {
    return names.stream()
        .map(
            name ->
                RaftPeer.newBuilder()
                    .setId(name)
                    .setAddress(config.addressOf(name).toString())
                    .build())
        .toList();
  }

  /** Ratis reports a failure by throwing, in the future or in the reply. This makes it one way. */
  private static CompletableFuture<RaftClientReply> call(
      Callable<CompletableFuture<RaftClientReply>> request) {
    try {
      return request
          .call()
          .thenApply(
              reply -> {
                if (!reply.isSuccess()) {
                  throw new CompletionException(reply.getException());
                }
                return reply;
              });
    } catch (Exception e) {
      return failedFuture(e);
    }
  }
}
