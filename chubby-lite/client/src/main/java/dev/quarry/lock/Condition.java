package dev.quarry.lock;

import dev.quarry.lock.proto.Preconditions;

/**
 * What must be true for a write or delete to take effect. The master checks it in the same step.
 */
public final class Condition {
  public static final Condition ALWAYS = new Condition(Preconditions.getDefaultInstance());

  /** The file must not exist, or the failure is {@code ALREADY_EXISTS}. */
  public static final Condition ABSENT = generation(0);

  final Preconditions message;

  private Condition(Preconditions message) {
    this.message = message;
  }

  /** The file must be at this generation, or the failure is {@code PRECONDITION_FAILED}. */
  public static Condition generation(long generation) {
    return new Condition(Preconditions.newBuilder().setGeneration(generation).build());
  }

  /** The lock must still be held under this sequencer, or the failure is {@code LEASE_EXPIRED}. */
  public static Condition holding(Sequencer sequencer) {
    return new Condition(Preconditions.newBuilder().setFence(sequencer.toFence()).build());
  }

  /** Joins a condition on the generation with one on a lock. */
  public Condition and(Condition other) {
    return new Condition(message.toBuilder().mergeFrom(other.message).build());
  }
}
