package dev.quarry.lock;

import dev.quarry.lock.proto.Fence;
import dev.quarry.lock.wire.LockPaths;

/**
 * Proof of one grant of a lock, to be passed to whatever the lock protects.
 *
 * @param number higher than that of every earlier grant, of any lock
 */
public record Sequencer(String path, long number) {
  Fence toFence() {
    return Fence.newBuilder().setPath(LockPaths.normalize(path)).setSequencer(number).build();
  }
}
