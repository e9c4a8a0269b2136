package dev.quarry.gfs.master;

import dev.quarry.common.proto.Nothing;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.schema.AppendKey;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.schema.Inode;
import dev.quarry.gfs.master.schema.Tables;
import dev.quarry.gfs.master.schema.Trashed;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Contents;
import dev.quarry.gfs.master.tree.Inodes;
import dev.quarry.gfs.master.tree.Reaper;
import dev.quarry.gfs.master.tree.Trash;
import dev.quarry.gfs.master.tree.Writes;
import java.time.Duration;
import java.util.List;

/** The chores that end what has been left behind: leases, open chunks, trash and garbage. */
record Janitor(Master master, Term term, Sealer sealer) {
  private static final Duration OFTEN = Duration.ofSeconds(1);

  List<Chore> chores() {
    Duration seldom = master.settings.get(GfsSettings.SWEEP_INTERVAL);
    long trashMillis = master.settings.get(GfsSettings.TRASH_TIME).toMillis();
    Chore garbage = new Sweep<>(term, Tables.GARBAGE, OFTEN, this::collect);
    return List.of(
        new Sweep<>(term, Tables.OPEN_FILES, OFTEN, this::checkFile),
        new Sweep<>(term, Tables.ACTIVE_CHUNKS, OFTEN, this::checkChunk),
        new Sweep<>(term, Tables.TRASH, seldom, (tx, row) -> expire(tx, row, trashMillis)),
        new Sweep<>(term, Tables.APPEND_KEYS, seldom, Janitor::expireKey),
        Reaper::step,
        tx -> term.snapshotsUnderWay == 0 && garbage.step(tx));
  }

  private void checkFile(Transaction tx, Row<Nothing> row) {
    Inode file = Inodes.get(tx, row.key().longAt(0));
    if (term.hasExpired(file.getWriter())) {
      Writes.abandon(tx, file);
    }
  }

  private void checkChunk(Transaction tx, Row<Nothing> row) {
    long id = row.key().longAt(0);
    Chunk chunk = Chunks.get(tx, id);
    boolean held = chunk.getHolder() != 0 && !term.hasExpired(chunk.getHolder());
    if (chunk.getHolder() != 0 && !held) {
      Chunks.release(tx, id);
    }
    boolean inUse = held || (chunk.getTakesRecords() && chunk.getTailOf() != 0);
    if (!chunk.getSealed() && (!inUse || term.fleet.mustSeal(id, chunk))) {
      tx.afterCommit(() -> sealer.seal(id));
    }
  }

  private void collect(Transaction tx, Row<Nothing> row) {
    long id = row.key().longAt(0);
    Chunk chunk = Chunks.get(tx, id);
    // An appender in doubt may yet come to look for its record.
    if (!chunk.getTakesRecords() || tx.now() - chunk.getSealedMillis() > term.leaseMillis()) {
      tx.delete(Tables.GARBAGE, row.key());
      tx.delete(Tables.CHUNKS, row.key());
      tx.afterCommit(() -> term.fleet.deleted(id, chunk));
    }
  }

  private static void expire(Transaction tx, Row<Trashed> row, long trashMillis) {
    if (tx.now() - row.value().getDeletedMillis() >= trashMillis) {
      Trash.purge(tx, row);
    }
  }

  private static void expireKey(Transaction tx, Row<AppendKey> row) {
    if (Contents.hasExpired(row.value(), tx.now())) {
      tx.delete(Tables.APPEND_KEYS, row.key());
    }
  }
}
