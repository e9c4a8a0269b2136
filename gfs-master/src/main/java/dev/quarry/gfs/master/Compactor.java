package dev.quarry.gfs.master;

import dev.quarry.common.QuarryException;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Cursor;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Extents;
import dev.quarry.gfs.proto.CompactRequest;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.Run;
import dev.quarry.gfs.wire.ChunkProtocol;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The chore that finds fragmented files and the last extents of mostly dead chunks, and has a
 * chunkserver rewrite them, one new chunk at a time.
 */
final class Compactor implements Chore {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

  /** An extent is small below this share of a chunk, and this many in a row are worth merging. */
  private static final int FRAGMENTS = 16;

  private final Master master;
  private final Term term;
  private final Runnable wakeUpkeep;
  private final Cursor<Extent> cursor = new Cursor<>(Tables.EXTENTS, Extents.PAGE);
  private final long restMillis;
  private long dueMillis;
  private volatile boolean rewriting;

  Compactor(Master master, Term term, Runnable wakeUpkeep) {
    this.master = master;
    this.term = term;
    this.wakeUpkeep = wakeUpkeep;
    this.restMillis = master.settings.get(GfsSettings.SWEEP_INTERVAL).toMillis();
    this.dueMillis = restMillis;
  }

  @Override
  public boolean step(Transaction tx) {
    if (rewriting || term.millis() < dueMillis) {
      return false;
    }
    CompactRequest request = gather(tx, runs(tx, cursor.next(tx)));
    Server worker =
        request.getRunsCount() == 0 ? null : term.fleet.chooseAnother(List.of(), master.chunkBytes);
    if (worker != null) {
      rewriting = true;
      tx.afterCommit(() -> send(worker, request));
    }
    if (!cursor.isUnderWay()) {
      dueMillis = term.millis() + restMillis;
    }
    return cursor.isUnderWay();
  }

  /** The stretches of a page that are worth rewriting, each of which fits in a chunk. */
  private List<List<Row<Extent>>> runs(Transaction tx, List<Row<Extent>> page) {
    List<List<Row<Extent>>> runs = new ArrayList<>();
    for (int start = 0; start < page.size(); ) {
      int end = start;
      long bytes = 0;
      while (end < page.size() && isFragment(tx, page.get(end), page.get(start), bytes)) {
        bytes += page.get(end++).value().getLength();
      }
      if (end - start >= FRAGMENTS) {
        runs.add(page.subList(start, end));
        start = end;
      } else {
        if (isInDeadChunk(tx, page.get(start).value())) {
          runs.add(page.subList(start, start + 1));
        }
        start++;
      }
    }
    return runs;
  }

  /** Takes the runs that can share one chunk. The next step starts at the first that cannot. */
  private CompactRequest gather(Transaction tx, List<List<Row<Extent>>> runs) {
    CompactRequest.Builder request = CompactRequest.newBuilder();
    Locator locator = new Locator(master, tx);
    long bytes = 0;
    for (List<Row<Extent>> rows : runs) {
      int replication = rows.get(0).value().getReplication();
      bytes += rows.stream().mapToLong(row -> row.value().getLength()).sum();
      if (request.getRunsCount() > 0
          && (bytes > master.chunkBytes || replication != request.getReplication())) {
        cursor.resumeAt(rows.get(0).key());
        break;
      }
      Run.Builder run =
          request.setReplication(replication).addRunsBuilder().setFile(fileOf(rows.get(0)));
      rows.forEach(row -> run.addExtents(locator.forReading(Extents.Placed.of(row))));
    }
    return request.build();
  }

  private boolean isFragment(Transaction tx, Row<Extent> row, Row<Extent> first, long runBytes) {
    Extent extent = row.value();
    return fileOf(row) == fileOf(first)
        && extent.getLength() < master.chunkBytes / FRAGMENTS
        && runBytes + extent.getLength() <= master.chunkBytes
        && (extent.getChunk() == 0 || isAtRest(tx, Chunks.get(tx, extent.getChunk())));
  }

  private boolean isInDeadChunk(Transaction tx, Extent extent) {
    if (extent.getChunk() == 0 || extent.getLength() > master.chunkBytes) {
      return false;
    }
    Chunk chunk = Chunks.get(tx, extent.getChunk());
    return isAtRest(tx, chunk) && 2 * Chunks.liveBytes(chunk) < chunk.getLength();
  }

  private boolean isAtRest(Transaction tx, Chunk chunk) {
    return chunk.getSealed()
        && chunk.getHolder() == 0
        && tx.now() - chunk.getSealedMillis() >= restMillis;
  }

  private static long fileOf(Row<Extent> row) {
    return row.key().longAt(0);
  }

  private void send(Server worker, CompactRequest request) {
    master
        .call(worker.node(), ChunkProtocol.COMPACT, request)
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                LOG.info("A compaction failed: {}", QuarryException.from(failure).getMessage());
              }
              rewriting = false;
              wakeUpkeep.run();
            });
  }
}
