package dev.quarry.gfs.master.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that the fleet wants done. Its outcome goes back to {@link Fleet#finished}. */
public sealed interface Order {
  /**
   * Make a replica on the target.
   *
   * @param sources the best first
   * @param relieved the server that the copy is meant to make emptier, if it is for rebalancing
   */
  record Copy(
      long chunk, long length, List<Server> sources, Server target, @Nullable Server relieved)
      implements Order {}

  /** Have the keepers check their replicas. If all are intact, the spares will be deleted. */
  record Trim(long chunk, List<Server> keepers, List<Server> spares) implements Order {}

  /** Delete replicas, unless the server has registered anew since. */
  record Delete(Server server, long registration, List<Long> chunks) implements Order {}
}
