package dev.quarry.it.files;

import static dev.quarry.it.files.Fixtures.MB;
import static dev.quarry.it.files.Fixtures.assertFails;
import static dev.quarry.it.files.Fixtures.awaitAllReplicas;
import static dev.quarry.it.files.Fixtures.bytes;
import static dev.quarry.it.files.Fixtures.eventually;
import static dev.quarry.it.files.Fixtures.holders;
import static dev.quarry.it.files.Fixtures.replicaFiles;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.Appender;
import dev.quarry.gfs.CreateOptions;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsOutputStream;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.AppendTargetRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.SealReply;
import dev.quarry.gfs.proto.SealRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.gfs.wire.PacketBuilder;
import dev.quarry.it.harness.TestCluster;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Disks rot and nodes die, and the cluster mends itself. Each test leaves all nodes up. */
class RepairTest {
  private static TestCluster cluster;

  private final Gfs gfs = new Gfs(cluster.connect());

  @BeforeAll
  static void start() {
    cluster = Fixtures.startSmall(1, 4);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void clean() {
    gfs.list("/").forEach(entry -> gfs.delete(entry.path(), true));
    gfs.close();
  }

  private static void flipBit(Path file, long position) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(position);
      int old = open.read();
      open.seek(position);
      open.write(old ^ 4);
    }
  }

  private static void truncate(Path file, long size) throws IOException {
    try (FileChannel open = FileChannel.open(file, StandardOpenOption.WRITE)) {
      open.truncate(size);
    }
  }

  private static Path replica(FileExtent extent, int which) {
    return replicaFiles(cluster, holders(extent).get(which), extent.chunk()).get(0);
  }

  @Test
  void oneFlippedOneTruncatedAndOneGoodReplicaReadRightAndAreMended() throws IOException {
    byte[] content = bytes(1, 3 * MB);
    gfs.write("/rot", content);
    int turn = 0;
    for (FileExtent extent : gfs.locate("/rot")) {
      flipBit(replica(extent, turn % 3), 300_000);
      truncate(replica(extent, ++turn % 3), 500_000);
    }
    for (boolean direct : List.of(true, false)) {
      assertThat(
              new Gfs(cluster.connect(), Gfs.Options.DEFAULTS.withDirectReads(direct)).read("/rot"))
          .isEqualTo(content);
    }
    eventually().until(() -> cluster.run("fs", "fsck", "--verify").status() == 0);
    for (FileExtent extent : gfs.locate("/rot")) {
      assertThat(replica(extent, 0))
          .hasSameBinaryContentAs(replica(extent, 1))
          .hasSameBinaryContentAs(replica(extent, 2));
    }
  }

  @Test
  void replicasThatAreAllDamagedInDifferentPlacesMendEachOther() throws IOException {
    gfs.write("/pieces", bytes(2, MB));
    FileExtent extent = gfs.locate("/pieces").get(0);
    for (int i = 0; i < 3; i++) {
      flipBit(replica(extent, i), 100_000L * (i + 1));
    }
    assertThat(cluster.run("fs", "fsck", "--verify").status()).isEqualTo(1);
    awaitAllReplicas(gfs, "/pieces");
    assertThat(gfs.read("/pieces")).isEqualTo(bytes(2, MB));
  }

  @Test
  void replicasThatAllLostTheirIndexStillServe() throws IOException {
    gfs.write("/unindexed", bytes(9, MB));
    FileExtent extent = gfs.locate("/unindexed").get(0);
    for (int i = 0; i < 3; i++) {
      truncate(replica(extent, i), Files.size(replica(extent, i)) - 15);
    }
    assertThat(gfs.read("/unindexed")).isEqualTo(bytes(9, MB));
  }

  @Test
  void aDamagedAppendIsRefusedAndOverlappingSealsAgree() {
    gfs.appender("/sealed").append(bytes(10, 100));
    Masters masters = cluster.connect();
    LocatedChunk tail =
        masters.call(
            MasterProtocol.APPEND_TARGET,
            AppendTargetRequest.newBuilder().setPath("/sealed").build());
    Endpoint primary = masters.transport().endpoint(tail.getNodes(0).getAddress());
    AppendRequest append =
        AppendRequest.newBuilder().setGrant(tail.getGrant()).setSync(true).build();
    ByteBuf damaged = PacketBuilder.record(ByteBuffer.allocate(100), 1, 1).blocks().setByte(50, 1);
    assertFails(
        ErrorCode.CORRUPT,
        () -> Futures.await(primary.send(ChunkProtocol.APPEND, append, damaged)));

    SealRequest seal = SealRequest.newBuilder().setGrant(tail.getGrant()).build();
    List<CompletableFuture<SealReply>> seals =
        Stream.generate(() -> masters.callAsync(MasterProtocol.SEAL, seal)).limit(20).toList();
    assertThat(Futures.await(Futures.all(seals)))
        .extracting(SealReply::getLength)
        .containsOnly(100L);
    ByteBuf late = PacketBuilder.record(ByteBuffer.allocate(100), 1, 2).blocks();
    assertThat(Futures.await(primary.send(ChunkProtocol.APPEND, append, late)).getRefused())
        .isTrue();
    assertThat(gfs.read("/sealed")).isEqualTo(bytes(10, 100));
  }

  @Test
  void theScrubberFindsDamageThatNobodyReads() throws IOException {
    gfs.write("/unread", bytes(3, MB));
    FileExtent extent = gfs.locate("/unread").get(0);
    byte[] good = Files.readAllBytes(replica(extent, 0));
    flipBit(replica(extent, 0), 1000);
    Files.setLastModifiedTime(replica(extent, 0), FileTime.fromMillis(0));
    cluster.kill(holders(extent).get(0));
    cluster.startNodes();
    eventually()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(
                        cluster.nodes().stream()
                            .filter(node -> node.startsWith("worker"))
                            .flatMap(node -> replicaFiles(cluster, node, extent.chunk()).stream()))
                    .hasSize(3)
                    .allSatisfy(file -> assertThat(file).hasBinaryContent(good)));
  }

  @Test
  void aWriteGoesOnPastAKilledReplicaAndTheLostCopiesAreMadeAgain() throws IOException {
    byte[] content = bytes(4, 6 * MB);
    String victim;
    try (GfsOutputStream out = gfs.create("/through")) {
      out.write(content, 0, 2 * MB + 1000);
      out.sync();
      victim = holders(Iterables.getLast(gfs.locate("/through"))).get(1);
      out.write(content, 2 * MB + 1000, 500_000);
      cluster.kill(victim);
      out.write(content, 2 * MB + 501_000, 4 * MB - 501_000);
    }
    assertThat(gfs.read("/through")).isEqualTo(content);
    awaitAllReplicas(gfs, "/through");
    cluster.startNodes();
    eventually()
        .untilAsserted(
            () ->
                assertThat(gfs.locate("/through")).allMatch(extent -> extent.nodes().size() == 3));
  }

  @Test
  void aReadGoesPastAFrozenReplicaAndAFileWithNoneLeftSaysWhereItWas() throws IOException {
    byte[] content = bytes(5, MB);
    try (GfsOutputStream out = gfs.create("/two", CreateOptions.DEFAULTS.withReplication(2))) {
      out.write(content);
    }
    FileExtent extent = gfs.locate("/two").get(0);
    NodeInfo first = extent.nodes().get(0);
    cluster.pause(first.getName());
    Gfs preferringFirst = new Gfs(cluster.connect(), new Gfs.Options(first.getAddress(), false));
    assertThat(preferringFirst.read("/two")).isEqualTo(content);
    cluster.kill(holders(extent).toArray(String[]::new));
    cluster
        .run("fs", "cat", "/two")
        .fails(
            1, "/two", "chunk " + extent.chunk(), holders(extent).get(0), holders(extent).get(1));
    assertThat(cluster.run("fs", "fsck").fails(1, "1 of them have no good one").out())
        .contains("/two");
    cluster.startNodes();
    assertThat(gfs.read("/two")).isEqualTo(content);
  }

  @Test
  void aDeadWritersFileKeepsWhatWasSyncedThoughAReplicaIsCutShort() throws IOException {
    Gfs doomed = new Gfs(cluster.connect());
    GfsOutputStream out = doomed.create("/orphan");
    out.write(bytes(6, 100_000));
    out.sync();
    FileExtent tail = gfs.locate("/orphan").get(0);
    cluster.kill(holders(tail).get(0));
    truncate(replica(tail, 0), 40_000);
    cluster.startNodes();
    doomed.close();
    Appender heir =
        eventually().ignoreExceptions().until(() -> gfs.appender("/orphan"), Objects::nonNull);
    heir.append(new byte[] {1});
    out.write(7);
    assertFails(ErrorCode.LEASE_EXPIRED, out::close);
    assertThat(gfs.read("/orphan")).startsWith(bytes(6, 100_000)).hasSize(100_001);
  }

  @Test
  void fragmentsAreMergedAndMostlyDeadChunksRewritten() throws IOException {
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int i = 0; i < 40; i++) {
      gfs.appendOnce("/fragments", "key" + i, bytes(i, 100));
      expected.write(bytes(i, 100));
    }
    gfs.write("/remnant", bytes(7, MB));
    long sparse = gfs.locate("/remnant").get(0).chunk();
    gfs.truncate("/remnant", 100_000);
    eventually()
        .until(
            () ->
                gfs.locate("/fragments").size() < 16
                    && gfs.locate("/remnant").get(0).chunk() != sparse);
    assertThat(gfs.read("/fragments")).isEqualTo(expected.toByteArray());
    assertThat(gfs.read("/remnant")).isEqualTo(Arrays.copyOf(bytes(7, MB), 100_000));
  }

  @Test
  void aDecommissionedWorkerIsEmptiedAndRebalancingFillsItAgain() {
    byte[] content = bytes(8, 16 * MB);
    gfs.write("/spread", content);
    cluster.ok("cluster", "decommission", "worker-4");
    assertThat(replicaFiles(cluster, "worker-4", 0)).isEmpty();
    cluster.ok("fs", "fsck");
    cluster.run("cluster", "decommission", "worker-3").fails(1, "only 2 chunkservers would remain");
    cluster.ok("cluster", "decommission", "--cancel", "worker-4");
    cluster.ok("cluster", "rebalance");
    assertThat(replicaFiles(cluster, "worker-4", 0)).hasSizeGreaterThanOrEqualTo(8);
    gfs.setReplication("/spread", 2);
    eventually()
        .untilAsserted(
            () -> assertThat(gfs.locate("/spread")).allMatch(extent -> extent.nodes().size() == 2));
    assertThat(gfs.read("/spread")).isEqualTo(content);
  }
}
