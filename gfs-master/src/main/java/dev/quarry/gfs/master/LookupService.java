package dev.quarry.gfs.master;

import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Link;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Access;
import dev.quarry.gfs.master.tree.Extents;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.master.tree.Resolver;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.ListReply;
import dev.quarry.gfs.proto.ListRequest;
import dev.quarry.gfs.proto.LocateReply;
import dev.quarry.gfs.proto.LocateRequest;
import dev.quarry.gfs.proto.PathRequest;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.List;

/** Serves the calls that read the namespace. */
record LookupService(Master master) {
  private static final int LIST_PAGE = 1000;

  void serveOn(RpcServer server) {
    Store store = master.store;
    server.serve(MasterProtocol.STAT, (call, request) -> store.run(tx -> stat(tx, call, request)));
    server.serve(MasterProtocol.LIST, (call, request) -> store.run(tx -> list(tx, call, request)));
    server.serve(
        MasterProtocol.LOCATE, (call, request) -> store.run(tx -> locate(tx, call, request)));
  }

  private EntryInfo stat(Transaction tx, Call call, PathRequest request) {
    Inode inode = new Resolver(tx, call.caller()).get(request.getPath());
    return new Locator(master, tx).describe(inode, false);
  }

  private ListReply list(Transaction tx, Call call, ListRequest request) {
    Inode folder =
        new Resolver(tx, call.caller()).folder(request.getPath(), Access.READ | Access.ENTER);
    Key key = Key.of(folder.getId());
    Key from = key.plus(request.getAfter()).successor();
    List<Row<Link>> links = tx.scan(Tables.LINKS, key.plus(request.getPrefix()), from, LIST_PAGE);
    Locator locator = new Locator(master, tx);
    ListReply.Builder reply = ListReply.newBuilder().setMore(links.size() == LIST_PAGE);
    for (Row<Link> link : links) {
      reply.addEntries(locator.describe(Inodes.get(tx, link.value().getInode()), false));
    }
    return reply.build();
  }

  private LocateReply locate(Transaction tx, Call call, LocateRequest request) {
    Inode file = new Resolver(tx, call.caller()).file(request.getPath(), Access.READ);
    Locator locator = new Locator(master, tx);
    LocateReply.Builder reply = LocateReply.newBuilder().setFile(locator.describe(file, true));
    for (Extents.Placed placed : Extents.page(tx, file, Math.max(0, request.getOffset()))) {
      reply.addExtents(locator.forReading(placed));
    }
    return reply.build();
  }
}
