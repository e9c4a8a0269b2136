package dev.quarry.bench.scale;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.codahale.metrics.MetricRegistry;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Profile;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.Heartbeat;
import dev.quarry.gfs.proto.ReplicaReport;
import dev.quarry.gfs.proto.Space;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.MasterProtocol;
import java.io.Closeable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/** Speaks to the master as a chunkserver does, but holds only the ids of its replicas. */
final class SimulatedChunkserver implements Closeable {
  static final long CHUNK_BYTES = Units.MB;

  private static final int PAGE = 1000;
  private static final Duration INTERVAL = Duration.ofMillis(100);
  private static final Space SPACE = Space.newBuilder().setFreeBytes(1L << 50).build();

  private final RpcServer server;
  private final Masters masters;
  private final NodeInfo node;
  private final ScheduledExecutorService timer = Threads.timer("simulated-chunkserver");
  private final Queue<Long> deleted = new ConcurrentLinkedQueue<>();
  private final LongAdder deletions = new LongAdder();

  // This object's lock guards these.
  private long[] chunks = new long[PAGE];
  private int held;
  private int acknowledged;
  private long registration;
  private long sequence;

  SimulatedChunkserver(String name, String rack, ClusterKey key, List<String> masterAddresses) {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    masters = Masters.connect(new Profile(masterAddresses, key.issue(Identity.node())));
    server = new RpcServer(anyPort, masters.transport(), key, new MetricRegistry());
    server.serve(ChunkProtocol.WAKE, (call, nothing) -> completedFuture(nothing));
    server.serve(
        ChunkProtocol.DELETE,
        (call, request) -> {
          deleted.addAll(request.getChunksList());
          deletions.add(request.getChunksCount());
          return completedFuture(Nothing.getDefaultInstance());
        });
    server.start();
    node = NodeInfo.newBuilder().setName(name).setAddress(server.address()).setRack(rack).build();

    Threads.repeat(timer, INTERVAL, this::report);
  }

  synchronized void hold(long chunk) {
    if (held == chunks.length) {
      chunks = Arrays.copyOf(chunks, held * 2);
    }
    chunks[held++] = chunk;
  }

  /** Whether the master has acknowledged every replica. */
  synchronized boolean hasReported() {
    return sequence > 0 && acknowledged == held;
  }

  /** Stays the same until the server has to begin its report afresh. */
  synchronized long registration() {
    return registration;
  }

  long deletions() {
    return deletions.sum();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    masters.close();
    server.close();
  }

  private void report() {
    try {
      Heartbeat beat;
      do {
        beat = nextBeat();
        settle(beat, !masters.call(MasterProtocol.HEARTBEAT, beat).getRegisterAgain());
      } while (beat.getMore());
    } catch (QuarryException masterIsDown) {
      settle(Heartbeat.getDefaultInstance(), false);
    }
  }

  private synchronized Heartbeat nextBeat() {
    if (sequence == 0) {
      registration = ThreadLocalRandom.current().nextLong();
      acknowledged = 0;
    }
    Heartbeat.Builder beat =
        Heartbeat.newBuilder().setNode(node).setRegistration(registration).setSequence(sequence);
    for (int i = acknowledged; i < Math.min(held, acknowledged + PAGE); i++) {
      beat.addReplicasBuilder().setChunk(chunks[i]).setLength(CHUNK_BYTES);
    }
    while (beat.getReplicasCount() < PAGE && !deleted.isEmpty()) {
      beat.addReplicasBuilder().setChunk(deleted.remove()).setState(ReplicaReport.State.GONE);
    }
    return beat.setSpace(SPACE).setMore(beat.getReplicasCount() == PAGE).build();
  }

  private synchronized void settle(Heartbeat beat, boolean accepted) {
    sequence = accepted ? sequence + 1 : 0;
    for (ReplicaReport replica : beat.getReplicasList()) {
      acknowledged += replica.getState() == ReplicaReport.State.GOOD ? 1 : 0;
    }
  }
}
