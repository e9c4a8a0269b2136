package dev.quarry.consensus;

/** Told when this master starts and stops leading. Both run under the store's lock. */
public interface Leadership {
  /** Builds in-memory state from the store, before any request of the new term runs. */
  void gained(Transaction transaction);

  /** Drops in-memory state, which may reflect transactions that will never commit. */
  void lost();
}
