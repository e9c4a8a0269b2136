package dev.quarry.cli.cluster;

import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a starting cluster should look like. An absent count stays as it is, or in a new cluster is
 * one master, three workers and one rack.
 *
 * @param racks over how many racks new workers are spread
 * @param disks on each of which every new worker gets a folder; none means its own data folder
 * @param settings to be set, beside those that the cluster has
 */
public record Shape(
    OptionalInt masters,
    OptionalInt workers,
    int racks,
    List<Path> disks,
    Map<String, String> settings) {

  public static final Shape DEFAULT =
      new Shape(OptionalInt.empty(), OptionalInt.empty(), 1, List.of(), Map.of());

  private static final int DEFAULT_WORKERS = 3;

  /** The existing nodes, followed by those that must be added. */
  List<NodeSpec> grow(List<NodeSpec> existing) throws IOException {
    List<NodeSpec> nodes = new ArrayList<>(existing);
    FreePorts ports = new FreePorts(existing);
    for (NodeSpec.Role role : NodeSpec.Role.values()) {
      boolean master = role == NodeSpec.Role.MASTER;
      int has = (int) existing.stream().filter(node -> node.role() == role).count();
      int usual = master ? 1 : DEFAULT_WORKERS;
      int wanted = (master ? masters : workers).orElse(existing.isEmpty() ? usual : has);
      if (wanted < has) {
        throw new QuarryException(
            ErrorCode.PRECONDITION_FAILED,
            "the cluster has %d %ss, and starting it removes none; leave out --%ss"
                .formatted(has, role.label(), role.label()));
      }
      // Numbers go on from the highest, as the layout may have been edited to drop a node.
      int highest =
          existing.stream()
              .filter(node -> node.role() == role)
              .mapToInt(NodeSpec::number)
              .max()
              .orElse(0);
      for (int number = highest + 1; number <= highest + wanted - has; number++) {
        String name = role.label() + "-" + number;
        nodes.add(
            new NodeSpec(
                name,
                role,
                ports.nextAddress(),
                master ? ports.nextAddress() : "",
                "r" + (1 + (number - 1) % racks),
                master ? List.of() : foldersOf(name)));
      }
    }
    if (!disks.isEmpty() && nodes.stream().noneMatch(this::usesTheDisks)) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED,
          "--disk applies only to new workers; add some with --workers");
    }
    return nodes;
  }

  private boolean usesTheDisks(NodeSpec node) {
    return node.disks().equals(foldersOf(node.name()));
  }

  private List<Path> foldersOf(String worker) {
    return disks.stream()
        .map(disk -> disk.toAbsolutePath().normalize().resolve(worker))
        .distinct()
        .toList();
  }
}
