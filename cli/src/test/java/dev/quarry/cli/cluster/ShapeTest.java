package dev.quarry.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.cli.folder.NodeSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class ShapeTest {
  @Test
  void aClusterGrowsPastANodeThatWasDroppedAndNeverShrinks() throws IOException {
    List<NodeSpec> nodes = new ArrayList<>(Shape.DEFAULT.grow(List.of()));
    nodes.removeIf(node -> node.name().equals("worker-2"));

    assertThat(Shape.DEFAULT.grow(nodes)).isEqualTo(nodes);
    assertThat(withWorkers(3).grow(nodes))
        .extracting(NodeSpec::name)
        .containsExactly("master-1", "worker-1", "worker-3", "worker-4");
    assertThatThrownBy(() -> withWorkers(1).grow(nodes)).hasMessageContaining("removes none");
  }

  private static Shape withWorkers(int count) {
    return new Shape(OptionalInt.empty(), OptionalInt.of(count), 1, List.of(), Map.of());
  }
}
