package dev.quarry.gfs.data;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.proto.LocatedChunk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** What a client knows of the chunkservers around it: which are near, and which are in trouble. */
public final class Neighbourhood {
  private static final long SHUN_NANOS = SECONDS.toNanos(30);

  private final String near;
  private final boolean directReads;
  private final int salt = ThreadLocalRandom.current().nextInt(1 << 16);
  private final Map<String, Long> shunnedUntil = new ConcurrentHashMap<>();
  private final Map<String, Boolean> onThisHost = new ConcurrentHashMap<>();
  private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
  private volatile String rack = "";

  /** Takes the address of the node that the client runs on, or an empty string. */
  public Neighbourhood(String near, boolean directReads) {
    this.near = near;
    this.directReads = directReads;
  }

  String near() {
    return near;
  }

  /** The nodes to read a chunk from, best first. Equal ones share the load by chunk and client. */
  List<NodeInfo> rank(LocatedChunk chunk) {
    List<NodeInfo> nodes = new ArrayList<>(chunk.getNodesList());
    Collections.rotate(nodes, salt + (int) (chunk.getId() & 0xffff));
    nodes.sort(Comparator.comparingInt(this::distance));
    nodes.addAll(chunk.getDoubtfulList());
    return nodes;
  }

  /** Puts a node that failed or lagged behind the others for a while. */
  void shun(NodeInfo node) {
    shunnedUntil.put(node.getAddress(), System.nanoTime() + SHUN_NANOS);
  }

  boolean mayReadDirectly(NodeInfo node) {
    return directReads && isOnThisHost(node) && !unreadable.contains(node.getAddress());
  }

  /** Notes that the node's files belong to another account. */
  void cannotReadDirectly(NodeInfo node) {
    unreadable.add(node.getAddress());
  }

  private int distance(NodeInfo node) {
    Long until = shunnedUntil.get(node.getAddress());
    if (until != null && until - System.nanoTime() > 0) {
      return 4;
    } else if (isOnThisHost(node)) {
      rack = node.getRack();
      return node.getAddress().equals(near) ? 0 : 1;
    }
    return node.getRack().equals(rack) ? 2 : 3;
  }

  private boolean isOnThisHost(NodeInfo node) {
    return onThisHost.computeIfAbsent(
        node.getAddress(),
        address -> {
          try {
            InetAddress host = InetAddress.getByName(HostAndPort.fromString(address).getHost());
            return host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null;
          } catch (IOException e) {
            return false; // the read over the network will report it
          }
        });
  }
}
