package dev.quarry.cli.cluster;

import com.google.protobuf.MessageLite;
import dev.quarry.cli.folder.Layout;
import dev.quarry.cli.folder.NodeSpec;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Method;
import dev.quarry.common.rpc.Transport;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.MemberList;
import dev.quarry.consensus.proto.Obstacles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds out what, if anything, still keeps a starting cluster from taking writes. */
final class Readiness {
  private final Transport transport;
  private final List<NodeSpec> masters;
  private final Deque<NodeSpec> silent = new ArrayDeque<>();
  private final MemberList.Builder workers = MemberList.newBuilder();

  /** Nodes that were running already are not waited for, since they may be paused or cut off. */
  Readiness(Transport transport, Layout layout, Set<String> started) {
    this.transport = transport;
    this.masters = layout.withRole(NodeSpec.Role.MASTER);
    for (NodeSpec node : layout.nodes()) {
      if (started.contains(node.name())) {
        silent.add(node);
      }
      // A master that has just started may lead, and then it must hear from every worker anew.
      boolean newLeader = masters.stream().map(NodeSpec::name).anyMatch(started::contains);
      if (!node.isMaster() && (newLeader || started.contains(node.name()))) {
        workers.addMembers(node.member());
      }
    }
  }

  Optional<String> obstacle() {
    for (; !silent.isEmpty(); silent.remove()) {
      NodeSpec node = silent.element();
      if (ask(node, ClusterProtocol.DESCRIBE, Nothing.getDefaultInstance()).isEmpty()) {
        return Optional.of(node.name() + " does not answer");
      }
    }
    for (NodeSpec master : masters) {
      Optional<Obstacles> answer = ask(master, ClusterProtocol.OBSTACLES, workers.build());
      if (answer.isPresent()) {
        return answer.get().getReasonsList().stream().findFirst();
      }
    }
    return Optional.of("no master leads");
  }

  private <Q extends MessageLite, R extends MessageLite> Optional<R> ask(
      NodeSpec node, Method<Q, R> method, Q request) {
    try {
      return Optional.of(Futures.await(transport.endpoint(node.address()).call(method, request)));
    } catch (QuarryException notYet) {
      return Optional.empty();
    }
  }
}
