package dev.quarry.gfs.master;

import dev.quarry.consensus.Transaction;

/** Background work of the leader, done in short transactions so that clients never wait long. */
@FunctionalInterface
interface Chore {
  /** Does a little, and returns whether more could be done at once. */
  boolean step(Transaction tx);
}
