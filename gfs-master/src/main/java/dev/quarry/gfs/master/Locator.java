package dev.quarry.gfs.master;

import com.google.common.collect.Lists;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Fleet;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Usage;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Extents;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.Grant;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.LocatedExtent;
import java.time.Duration;

/** Describes files and chunks to clients, with the grants that let them reach the data. */
record Locator(Master master, Transaction tx) {
  private static final Duration GRANT_LIFETIME = Duration.ofHours(1);

  /** Its tail comes with a grant that allows reading only if asked for. */
  EntryInfo describe(Inode inode, boolean readable) {
    Usage usage = Inodes.usage(tx, inode);
    EntryInfo.Builder info =
        EntryInfo.newBuilder()
            .setName(inode.getName())
            .setId(inode.getId())
            .setFolder(inode.getFolder())
            .setLength(usage.getBytes())
            .setEntries(usage.getEntries())
            .setOwner(inode.getOwner())
            .setGroup(inode.getGroup())
            .setMode(inode.getMode())
            .setModifiedMillis(Inodes.modifiedMillis(tx, inode))
            .setReplication(inode.getReplication());
    if (inode.hasQuota()) {
      info.setQuota(inode.getQuota());
    }
    if (inode.getTail() != 0) {
      info.setTail(locate(grant(inode.getTail()).setEnd(readable ? Long.MAX_VALUE : 0)));
    }
    return info.build();
  }

  LocatedExtent forReading(Extents.Placed placed) {
    Extent extent = placed.extent();
    LocatedExtent.Builder located =
        LocatedExtent.newBuilder().setFileOffset(placed.start()).setExtent(extent);
    if (extent.getChunk() != 0) {
      long start = extent.getOffset();
      located.setChunk(
          locate(grant(extent.getChunk()).setStart(start).setEnd(start + extent.getLength())));
    }
    return located.build();
  }

  /** With a grant to append to the chunk or, once it is sealed, to look for a record in it. */
  LocatedChunk forAppending(long id) {
    Chunk chunk = Chunks.get(tx, id);
    Grant.Builder grant =
        grant(id)
            .setAppend(true)
            .setEnd(chunk.getSealed() ? chunk.getLength() : chunk.getCapacity());
    if (!chunk.getSealed()) {
      master
          .fleet()
          .servers(chunk.getPlacedList())
          .forEach(s -> grant.addPipeline(s.node().getAddress()));
    }
    return locate(grant);
  }

  /** A grant that covers none of the chunk's bytes yet. */
  static Grant.Builder grant(long chunk, long now) {
    return Grant.newBuilder().setChunk(chunk).setExpiresMillis(now + GRANT_LIFETIME.toMillis());
  }

  private Grant.Builder grant(long chunk) {
    return grant(chunk, tx.now());
  }

  private LocatedChunk locate(Grant.Builder grant) {
    long id = grant.getChunk();
    Chunk chunk = Chunks.get(tx, id);
    Fleet.Whereabouts whereabouts = master.fleet().whereabouts(id, chunk, tx.now());
    return LocatedChunk.newBuilder()
        .setId(id)
        .setGrant(master.grants.sign(grant.build()))
        .addAllNodes(Lists.transform(whereabouts.good(), Server::node))
        .addAllDoubtful(Lists.transform(whereabouts.doubtful(), Server::node))
        .setWanted(master.fleet().wantedReplicas(chunk))
        .setCapacity(chunk.getSealed() ? 0 : chunk.getCapacity())
        .build();
  }
}
