package dev.quarry.gfs.master.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.gfs.master.fleet.SimulatedCluster.Node;
import dev.quarry.gfs.master.schema.Member;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetTest {
  private static final int UNTIL_DEAD = (int) SimulatedCluster.DEAD_AFTER.toSeconds();

  private final SimulatedCluster cluster = new SimulatedCluster();

  private void populate(int racks, int perRack, int chunks) {
    for (int i = 0; i < racks * perRack; i++) {
      cluster.add("n" + i, "r" + i / perRack, 1000);
    }
    for (int i = 0; i < chunks; i++) {
      cluster.write();
    }
    cluster.run(1);
  }

  private void assertHealthy(int racks) {
    for (List<Node> holders : cluster.holders().values()) {
      assertThat(holders).hasSize(3);
      assertThat(holders.stream().map(node -> node.info.getRack()).distinct().count())
          .isGreaterThanOrEqualTo(racks);
    }
    assertThat(cluster.fleet.report().getRepairBacklog()).isZero();
  }

  @Test
  void twoThousandServersRepairALostRackFewestCopiesFirst() {
    populate(20, 100, 30_000);
    assertHealthy(2);
    assertThat(cluster.nodes.values())
        .allSatisfy(node -> assertThat(node.replicas.size()).isBetween(15, 85));

    cluster.nodes.values().forEach(node -> node.up = !node.info.getRack().equals("r7"));
    Map<Long, List<Node>> survivors = cluster.holders();
    assertThat(survivors.values()).noneMatch(List::isEmpty);
    Set<Long> lastCopies =
        survivors.keySet().stream()
            .filter(id -> survivors.get(id).size() == 1)
            .collect(Collectors.toSet());
    cluster.run(UNTIL_DEAD - 1);
    assertThat(cluster.copies).isEmpty();
    cluster.run(3);
    Map<Long, List<Node>> soonAfter = cluster.holders();
    assertThat(lastCopies).isNotEmpty().allMatch(id -> soonAfter.get(id).size() > 1);
    cluster.run(10);
    assertHealthy(2);
    assertThat(cluster.copies)
        .hasSize(survivors.values().stream().mapToInt(holders -> 3 - holders.size()).sum());

    cluster.nodes.values().forEach(node -> node.up = true);
    cluster.run(200);
    assertHealthy(2);
  }

  @Test
  void placementFollowsFreeSpace() {
    for (int i = 0; i < 20; i++) {
      cluster.add("n" + i, "r", i < 10 ? 10_000 : 30_000);
    }
    IntStream.range(0, 2000).forEach(i -> cluster.write());
    int onSmall =
        cluster.nodes.values().stream().limit(10).mapToInt(node -> node.replicas.size()).sum();
    assertThat(onSmall).isBetween(1400, 1750);
  }

  @Test
  void staleReplicasThatReportFirstToANewLeaderCostNoGoodOne() {
    populate(1, 3, 1);
    List<Node> good = List.copyOf(cluster.nodes.values());
    good.forEach(node -> node.up = false);
    for (int i = 0; i < 3; i++) {
      cluster.add("stale" + i, "r0", 1000).put(1, 5);
    }
    cluster.failOver();
    cluster.run(2 * UNTIL_DEAD);
    assertThat(cluster.nodes.values()).allMatch(node -> node.replicas.containsKey(1L));
    good.forEach(node -> node.up = true);
    cluster.run(5);
    assertThat(cluster.nodes.values().stream().filter(node -> node.replicas.containsKey(1L)))
        .containsExactlyElementsOf(good);
  }

  @Test
  void aWipedServerIsRefilledWithoutBeingDead() {
    populate(1, 3, 20);
    Node wiped = cluster.nodes.get("n1");
    wiped.replicas.clear();
    wiped.sequence = 0;
    cluster.run(15);
    assertHealthy(1);
  }

  @Test
  void rebalancingFillsANewServerAndDrainingEmptiesAnother() {
    populate(1, 4, 100);
    Node added = cluster.add("new", "r0", 1000);
    cluster.fleet.rebalance();
    cluster.run(80);
    assertThat(cluster.fleet.report().getRebalancing()).isFalse();
    assertThat(added.replicas.size()).isBetween(45, 63);
    assertHealthy(1);

    Node leaving = cluster.nodes.get("n0");
    cluster.fleet.enrol(Member.newBuilder().setNode(leaving.info).setDraining(true).build());
    cluster.run(40);
    assertThat(leaving.replicas).isEmpty();
    assertHealthy(1);
  }

  @Test
  void writesGoOnDownToTwoServersAndNoFurther() {
    populate(1, 3, 0);
    cluster.fleet.disconnected(cluster.fleet.roster().named("n0"));
    assertThat(cluster.chunks.get(cluster.write()).getPlacedList())
        .containsExactlyInAnyOrder("n1", "n2");
    cluster.fleet.disconnected(cluster.fleet.roster().named("n1"));
    assertThatThrownBy(cluster::write)
        .hasMessage("1 of 3 chunkservers are up, and a write needs 2");
  }
}
