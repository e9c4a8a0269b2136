package dev.quarry.consensus.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Family;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.consensus.proto.Member;
import dev.quarry.consensus.proto.MemberList;
import dev.quarry.consensus.proto.Obstacles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Records which nodes belong to the cluster. Whether each is up is not kept here: whoever wants to
 * know asks the node, which works without a leader and is never out of date.
 */
public final class Membership {
  private static final Table<Member> MEMBERS = new Table<>(Family.CLUSTER, 'm', Member.parser());

  private final Map<String, Predicate<String>> workerChecks = new LinkedHashMap<>();

  public Membership(RpcServer server, Store store) {
    server.serve(
        ClusterProtocol.REGISTER,
        (call, member) -> store.run(transaction -> register(transaction, member)));
    server.serve(ClusterProtocol.MEMBERS, (call, nothing) -> store.run(Membership::list));
    server.serve(
        ClusterProtocol.OBSTACLES,
        (call, workers) -> completedFuture(store.locked(() -> obstacles(workers))));
    server.serve(
        ClusterProtocol.SET_VOTING,
        (call, change) ->
            store
                .setVoting(change.getMaster(), change.getVoting())
                .thenApply(done -> Nothing.getDefaultInstance()));
  }

  /**
   * Makes a starting cluster wait until a master role can use every worker.
   *
   * @param knowsWorker takes a node's name, and runs on the leader under the store's lock
   */
  public void awaitWorkers(String role, Predicate<String> knowsWorker) {
    workerChecks.put(role, knowsWorker);
  }

  private static Nothing register(Transaction transaction, Member member) {
    Key name = Key.of(member.getName());
    if (!member.equals(transaction.get(MEMBERS, name))) {
      transaction.put(MEMBERS, name, member);
    }
    return Nothing.getDefaultInstance();
  }

  private static MemberList list(View view) {
    MemberList.Builder list = MemberList.newBuilder();
    view.scan(MEMBERS, Key.EMPTY, Integer.MAX_VALUE).forEach(row -> list.addMembers(row.value()));
    return list.build();
  }

  private Obstacles obstacles(MemberList workers) {
    Obstacles.Builder obstacles = Obstacles.newBuilder();
    for (Member worker : workers.getMembersList()) {
      workerChecks.forEach(
          (role, knowsWorker) -> {
            if (!knowsWorker.test(worker.getName())) {
              obstacles.addReasons(worker.getName() + " has not reported to the " + role);
            }
          });
    }
    return obstacles.build();
  }
}
