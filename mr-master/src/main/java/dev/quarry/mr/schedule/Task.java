package dev.quarry.mr.schedule;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.proto.TaskKind;
import dev.quarry.mr.proto.Winner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A unit of work that must succeed once, however many attempts that takes. */
final class Task {
  final TaskKind kind;
  final int index;
  final SplitSpec split;
  final List<Attempt> running = new ArrayList<>(0);

  /** Kept when revoked, so that its counters stand until another attempt wins. */
  @Nullable Winner winner;

  int failures;
  int throwCount;
  int revocations;

  /** The worker that last failed it, which should leave it to others for a moment. */
  @Nullable Worker avoid;

  Task(TaskKind kind, int index, SplitSpec split) {
    this.kind = kind;
    this.index = index;
    this.split = split;
  }

  Task(TaskKind kind, int index) {
    this(kind, index, SplitSpec.getDefaultInstance());
  }

  boolean isDone() {
    return winner != null && !winner.getRevoked();
  }

  /** Whether it is one of the short steps before and after the maps and reducers. */
  boolean isControl() {
    return kind != TaskKind.MAP && kind != TaskKind.REDUCE;
  }

  Locality localityAt(NodeInfo node) {
    Locality best = Locality.REMOTE;
    for (NodeInfo holder : split.getNodesList()) {
      if (holder.getName().equals(node.getName())) {
        return Locality.NODE;
      } else if (holder.getRack().equals(node.getRack())) {
        best = Locality.RACK;
      }
    }
    return best;
  }
}
