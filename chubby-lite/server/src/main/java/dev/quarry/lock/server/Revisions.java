package dev.quarry.lock.server;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.lock.server.proto.StoredHeader;

/** The one counter from which generations, sequencers and session ids come. */
final class Revisions {
  static final int FORMAT = 1;

  private Revisions() {}

  static long next(Transaction transaction) {
    long revision = last(transaction) + 1;
    transaction.put(
        Tables.HEADER,
        Key.EMPTY,
        StoredHeader.newBuilder().setFormat(FORMAT).setRevision(revision).build());
    return revision;
  }

  static long last(View view) {
    StoredHeader header = view.get(Tables.HEADER, Key.EMPTY);
    return header == null ? 0 : header.getRevision();
  }

  /**
   * Holds the reply back until every revision so far is committed, since a reply waits for the rows
   * that it read. Memory runs ahead of the log, so a reply made from memory needs this.
   */
  static void awaitCommitted(Transaction transaction) {
    last(transaction);
  }

  static void checkFormat(View view) {
    StoredHeader header = view.get(Tables.HEADER, Key.EMPTY);
    if (header != null && header.getFormat() > FORMAT) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED,
          "the locks are stored in format " + header.getFormat() + ", which needs a newer Quarry");
    }
  }
}
