package dev.quarry.gfs.master;

import dev.quarry.common.Futures;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.consensus.Snapshot;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Ids;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.master.tree.Namespace;
import dev.quarry.gfs.master.tree.Resolver;
import dev.quarry.gfs.master.tree.TreeCopy;
import dev.quarry.gfs.proto.SnapshotRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Serves snapshots and copies. Each is built out of sight on a thread of its own, then linked. */
final class SnapshotService {
  private final Master master;
  private final Sealer sealer;
  private final Executor threads;

  SnapshotService(Master master, Sealer sealer, Executor threads) {
    this.master = master;
    this.sealer = sealer;
    this.threads = threads;
  }

  CompletableFuture<Nothing> snapshot(Call call, SnapshotRequest request) {
    return Futures.supply(
        threads, () -> isDone(call, request) ? Nothing.getDefaultInstance() : build(call, request));
  }

  /** A retry of a request that took effect gets its stored reply, and never reaches the checks. */
  private boolean isDone(Call call, SnapshotRequest request) {
    AtomicBoolean done = new AtomicBoolean(true);
    Function<Transaction, Nothing> check =
        tx -> {
          done.set(false);
          Inode source = new Resolver(tx, call.caller()).get(request.getSource());
          new Namespace(tx, call.caller())
              .checkRoom(
                  request.getTarget(), request.getReplace(), Inodes.usage(tx, source).getBytes());
          return Nothing.getDefaultInstance();
        };
    Futures.await(master.store.runOnce(call.requestId(), Nothing.parser(), check));
    return done.get();
  }

  private Nothing build(Call call, SnapshotRequest request) {
    long session = ThreadLocalRandom.current().nextLong() | 1;
    Term term = master.store.locked(() -> pin(master.term(), 1));
    try {
      // A write commits behind all earlier ones, so the view has every deletion before the pin.
      Futures.await(master.store.run(tx -> Ids.INODE.next(tx)));
      try (Snapshot view = master.store.snapshot()) {
        TreeCopy copy = new TreeCopy(view, call.caller(), request, session, host(term, session));
        copy.build();
        return Futures.await(
            sealer.changeOnce(
                call,
                Nothing.parser(),
                (tx, contents) -> {
                  copy.publish(tx, contents.namespace());
                  return Nothing.getDefaultInstance();
                }));
      }
    } finally {
      master.store.locked(() -> pin(term, -1));
    }
  }

  private static Term pin(Term term, int change) {
    term.snapshotsUnderWay += change;
    return term;
  }

  private TreeCopy.Host host(Term term, long session) {
    return new TreeCopy.Host() {
      @Override
      public <R> R run(Function<Transaction, R> work) {
        return Futures.await(
            master.store.run(
                tx -> {
                  master.checkStill(term);
                  term.renew(session);
                  return work.apply(tx);
                }));
      }

      @Override
      public long seal(long chunk) {
        return Futures.await(sealer.seal(chunk)).getLength();
      }
    };
  }
}
