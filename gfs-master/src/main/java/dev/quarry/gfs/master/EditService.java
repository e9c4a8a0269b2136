package dev.quarry.gfs.master;

import com.google.protobuf.ByteString;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Fleet;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.schema.Trashed;
import dev.quarry.gfs.master.tree.Extents;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.master.tree.Trash;
import dev.quarry.gfs.proto.ConcatRequest;
import dev.quarry.gfs.proto.EditRequest;
import dev.quarry.gfs.proto.SetReplicationRequest;
import dev.quarry.gfs.proto.StepReply;
import dev.quarry.gfs.proto.TrashReply;
import dev.quarry.gfs.proto.TrashRequest;
import dev.quarry.gfs.proto.TruncateRequest;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Serves the calls that change names, attributes and extent lists, and that need no new data. */
record EditService(Master master, Sealer sealer) {
  private static final Nothing NOTHING = Nothing.getDefaultInstance();
  private static final int TRASH_PAGE = 500;

  void serveOn(RpcServer server) {
    Store store = master.store;
    server.serve(MasterProtocol.EDIT, this::edit);
    server.serve(MasterProtocol.TRUNCATE, this::truncate);
    server.serve(MasterProtocol.CONCAT, this::concat);
    server.serve(
        MasterProtocol.SET_REPLICATION,
        (call, request) -> store.run(tx -> setReplication(tx, call, request)));
    server.serve(
        MasterProtocol.TRASH, (call, request) -> store.run(tx -> trash(tx, call, request)));
  }

  private CompletableFuture<Nothing> edit(Call call, EditRequest request) {
    GfsLimits.check(request.getEditsCount(), GfsLimits.BATCH_EDITS, "changes in a batch");
    return sealer.changeOnce(
        call,
        Nothing.parser(),
        (tx, contents) -> {
          request.getEditsList().forEach(contents.namespace()::apply);
          return NOTHING;
        });
  }

  private CompletableFuture<StepReply> truncate(Call call, TruncateRequest request) {
    return sealer.changeOnce(
        call,
        StepReply.parser(),
        (tx, contents) -> {
          boolean more = contents.truncate(request.getPath(), request.getLength());
          return StepReply.newBuilder().setMore(more).build();
        });
  }

  private CompletableFuture<Nothing> concat(Call call, ConcatRequest request) {
    return sealer.changeOnce(
        call,
        Nothing.parser(),
        (tx, contents) -> {
          contents.concat(request.getTarget(), request.getSourcesList());
          return NOTHING;
        });
  }

  private StepReply setReplication(Transaction tx, Call call, SetReplicationRequest request) {
    List<Extents.Placed> page =
        master
            .contents(tx, call)
            .setReplication(request.getPath(), request.getReplication(), request.getOffset());
    Fleet fleet = master.fleet();
    tx.afterCommit(() -> page.forEach(placed -> fleet.suspect(placed.extent().getChunk())));
    return page.isEmpty()
        ? StepReply.getDefaultInstance()
        : StepReply.newBuilder().setMore(true).setOffset(page.get(page.size() - 1).end()).build();
  }

  private TrashReply trash(Transaction tx, Call call, TrashRequest request) {
    Key from = Key.EMPTY.plus(request.getAfter().toByteArray()).successor();
    List<Row<Trashed>> rows = tx.scan(Tables.TRASH, Key.EMPTY, from, TRASH_PAGE);
    TrashReply.Builder reply = TrashReply.newBuilder();
    for (Row<Trashed> row : rows) {
      Trashed item = row.value();
      if (Trash.isOpenTo(tx, item, call.caller())) {
        reply
            .addItemsBuilder()
            .setPath(item.getPath())
            .setDeletedMillis(item.getDeletedMillis())
            .setEntry(new Locator(master, tx).describe(Inodes.get(tx, item.getInode()), false));
        if (request.getPurge()) {
          Trash.purge(tx, row);
        }
      }
    }
    if (rows.size() == TRASH_PAGE) {
      reply.setNext(ByteString.copyFrom(rows.get(rows.size() - 1).key().bytesFrom(0)));
    }
    return reply.build();
  }
}
