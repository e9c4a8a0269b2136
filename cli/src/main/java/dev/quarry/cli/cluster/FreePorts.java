package dev.quarry.cli.cluster;

import com.google.common.net.HostAndPort;
import dev.quarry.cli.folder.NodeSpec;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Picks loopback ports that a cluster can keep. */
final class FreePorts {
  private static final String HOST = "127.0.0.1";

  // Below the range from which Linux gives ports to outgoing connections, one of which could
  // otherwise take a node's port while the node is down.
  private static final int FIRST = 11_000;
  private static final int END = 32_000;
  private static final int TRIES = 1000;

  private final Set<String> taken = new HashSet<>();

  FreePorts(List<NodeSpec> nodes) {
    for (NodeSpec node : nodes) {
      taken.add(node.address());
      taken.add(node.raftAddress());
    }
  }

  String nextAddress() throws IOException {
    for (int i = 0; i < TRIES; i++) {
      String address = HOST + ":" + ThreadLocalRandom.current().nextInt(FIRST, END);
      if (taken.add(address) && isFree(address)) {
        return address;
      }
    }
    throw new IOException("no port between " + FIRST + " and " + END + " is free");
  }

  private static boolean isFree(String address) throws IOException {
    HostAndPort parts = HostAndPort.fromString(address);
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(parts.getHost(), parts.getPort()));
      return true;
    } catch (BindException e) {
      return false;
    }
  }
}
