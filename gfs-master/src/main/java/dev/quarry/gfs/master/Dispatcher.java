package dev.quarry.gfs.master;

import com.google.protobuf.ByteString;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Order;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.proto.DeleteRequest;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.VerifyReply;
import dev.quarry.gfs.wire.ChunkProtocol;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chore that asks the fleet for its orders, sends them out, and reports how they went. */
final class Dispatcher implements Chore {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  private final Master master;
  private final Term term;
  private final Runnable wakeUpkeep;
  private final Chore audit;

  Dispatcher(Master master, Term term, Runnable wakeUpkeep) {
    this.master = master;
    this.term = term;
    this.wakeUpkeep = wakeUpkeep;
    // Events tell of most trouble. The audit finds the rest, such as what an earlier leader left.
    this.audit =
        new Sweep<>(
            term,
            Tables.CHUNKS,
            master.settings.get(GfsSettings.SWEEP_INTERVAL),
            (tx, row) -> term.fleet.audit(row.key().longAt(0), row.value()));
  }

  @Override
  public boolean step(Transaction tx) {
    term.forgetExpiredSessions();
    boolean auditing = term.fleet.isSettled() && audit.step(tx);
    List<Order> orders = term.fleet.plan(id -> Chunks.find(tx, id), tx.now());
    long now = tx.now();
    tx.afterCommit(() -> orders.forEach(order -> send(now, order)));
    return auditing || term.fleet.hasMoreToPlan();
  }

  private void send(long now, Order order) {
    CompletableFuture<Boolean> outcome;
    if (order instanceof Order.Copy copy) {
      outcome =
          master
              .copy(copy.chunk(), copy.length(), copy.sources(), copy.target())
              .thenApply(done -> true);
    } else if (order instanceof Order.Trim trim) {
      outcome = verify(trim, now);
    } else {
      Order.Delete delete = (Order.Delete) order;
      DeleteRequest request =
          DeleteRequest.newBuilder()
              .setRegistration(delete.registration())
              .addAllChunks(delete.chunks())
              .build();
      outcome =
          master
              .call(delete.server().node(), ChunkProtocol.DELETE, request)
              .thenApply(done -> true);
    }
    outcome
        .exceptionally(
            failure -> {
              LOG.info(
                  "{} failed: {}",
                  order.getClass().getSimpleName(),
                  QuarryException.from(failure).getMessage());
              return false;
            })
        .thenCompose(succeeded -> master.store.run(tx -> report(tx, order, succeeded)))
        .thenRun(wakeUpkeep);
  }

  private CompletableFuture<Boolean> verify(Order.Trim trim, long now) {
    ByteString grant = master.grants.sign(Locator.grant(trim.chunk(), now).build());
    GrantRequest request = GrantRequest.newBuilder().setGrant(grant).build();
    return Futures.all(
            trim.keepers().stream()
                .map(keeper -> master.call(keeper.node(), ChunkProtocol.VERIFY, request))
                .toList())
        .thenApply(replies -> replies.stream().allMatch(VerifyReply::getIntact));
  }

  private Order report(Transaction tx, Order order, boolean succeeded) {
    master.checkStill(term);
    term.fleet.finished(order, succeeded, id -> Chunks.find(tx, id));
    return order;
  }
}
