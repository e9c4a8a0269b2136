package dev.quarry.it.files;

import static dev.quarry.it.files.Fixtures.assertFails;
import static dev.quarry.it.files.Fixtures.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.Reply;
import dev.quarry.common.security.Profile;
import dev.quarry.gfs.Appender;
import dev.quarry.gfs.Batch;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsOutputStream;
import dev.quarry.gfs.proto.LocateRequest;
import dev.quarry.gfs.proto.LocatedExtent;
import dev.quarry.gfs.proto.ReadRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NamespaceTest {
  private final TestCluster cluster = TestCluster.shared();
  private final Gfs gfs = new Gfs(cluster.connect());

  @Test
  void aBatchTakesEffectWholeOrNotAtAll() {
    gfs.mkdirs("/batch/old");
    long id = gfs.stat("/batch/old").id();
    assertFails(
        ErrorCode.PRECONDITION_FAILED,
        () ->
            gfs.batch()
                .rename("/batch/old", "/batch/new")
                .requireId("/batch/new", id + 1)
                .commit());
    assertThat(gfs.list("/batch")).extracting(FileStatus::name).containsExactly("old");
    gfs.batch()
        .requireAbsent("/batch/new")
        .rename("/batch/old", "/batch/new")
        .requireId("/batch/new", id)
        .commit();
    assertThat(gfs.list("/batch")).extracting(FileStatus::name).containsExactly("new");
  }

  @Test
  void foldersMovedIntoEachOtherAtOnceAreNotLost() {
    for (int round = 0; round < 20; round++) {
      String top = "/cycle/" + round;
      gfs.batch().mkdirs(top + "/a").mkdirs(top + "/b").commit();
      CompletableFuture<?> one = gfs.batch().rename(top + "/a", top + "/b/a").commitAsync();
      CompletableFuture<?> other = gfs.batch().rename(top + "/b", top + "/a/b").commitAsync();
      CompletableFuture.allOf(one, other).exceptionally(failure -> null).join();
      assertThat(gfs.walk(gfs.stat(top))).hasSize(3);
    }
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> gfs.rename("/cycle", "/cycle/0/inside"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT, () -> gfs.batch().rename("/cycle/0", "/cycle", true).commit());
  }

  @Test
  void aFolderOfManyPagesIsListedCopiedAndDeleted() {
    List<String> names = IntStream.range(0, 2500).mapToObj("%04d"::formatted).toList();
    for (List<String> some : Lists.partition(names, 1000)) {
      Batch batch = gfs.batch();
      some.forEach(name -> batch.mkdirs("/wide/a/" + name));
      batch.commit();
    }
    gfs.snapshot("/wide/a", "/wide/b", false);
    gfs.delete("/wide/a", true);
    assertThat(gfs.list("/wide/b")).extracting(FileStatus::name).isEqualTo(names);
    assertThat(gfs.glob("/wide/*/24?9")).hasSize(10);
    assertThat(gfs.stat("/wide").entries()).isEqualTo(2501);
  }

  @Test
  void quotasCountWhatIsMovedAndCopiedIn() {
    gfs.write("/quota/outside/file", new byte[600]);
    gfs.batch().mkdirs("/quota/small/inner").setQuota("/quota/small", 1000, 4).commit();
    gfs.copy("/quota/outside/file", "/quota/small/file", false);
    assertFails(
        ErrorCode.QUOTA_EXCEEDED, () -> gfs.rename("/quota/outside", "/quota/small/inner/moved"));
    assertFails(
        ErrorCode.QUOTA_EXCEEDED, () -> gfs.snapshot("/quota/outside", "/quota/small/copy", false));
    assertFails(ErrorCode.QUOTA_EXCEEDED, () -> gfs.mkdirs("/quota/small/a/b/c"));
    gfs.batch().setQuota("/quota/small", 1, 1).commit();
    gfs.rename("/quota/small/file", "/quota/small/inner/file");
    assertThat(gfs.stat("/quota/small").length()).isEqualTo(600);
  }

  @Test
  void aUserReachesOnlyWhatTheModesAllow() {
    Path profile = cluster.scratch().resolve("modes.profile");
    cluster.ok("user", "add", "guest", "--group", "team", "--profile", profile);
    byte[] content = bytes(1, 50_000);
    for (String name : List.of("private", "shared", "closed/file")) {
      gfs.write("/modes/" + name, content);
    }
    gfs.batch()
        .setMode("/modes", 01777)
        .setGroup("/modes/shared", "team")
        .setMode("/modes/shared", 0640)
        .setMode("/modes/closed/file", 0666)
        .commit();
    try (Gfs guest = Gfs.connect(Profile.load(profile))) {
      assertThat(guest.read("/modes/shared")).isEqualTo(content);
      guest.write("/modes/own", content);
      guest.batch().trash("/modes/own", false).restore("/modes/own").commit();
      List<Runnable> forbidden =
          List.of(
              () -> guest.read("/modes/private"),
              () -> guest.read("/modes/closed/file"),
              () -> guest.copy("/modes/private", "/modes/stolen", false),
              () -> guest.snapshot("/modes", "/modes/stolen", false),
              () -> guest.concat("/modes/own", List.of("/modes/shared")),
              () -> guest.appender("/modes/shared"),
              () -> guest.truncate("/modes/shared", 0),
              () -> guest.delete("/modes/shared", false),
              () -> guest.batch().rename("/modes/own", "/modes/shared", true).commit(),
              () -> guest.batch().setMode("/modes/shared", 0666).commit(),
              () -> guest.batch().setOwner("/modes/own", "admin").commit(),
              () -> guest.mkdirs("/guest"),
              () -> guest.admin().rebalance());
      forbidden.forEach(attempt -> assertFails(ErrorCode.PERMISSION_DENIED, attempt::run));
      gfs.batch().trash("/modes/private", false).commit();
      assertFails(ErrorCode.NOT_FOUND, () -> guest.batch().restore("/modes/private").commit());
    }
  }

  @Test
  void aGrantForOneFileShowsNothingOfItsNeighboursInTheChunk() {
    for (String name : List.of("a", "b", "c")) {
      gfs.write("/packed/" + name, name.repeat(5000).getBytes(UTF_8));
    }
    Masters masters = cluster.connect();
    LocatedExtent b =
        masters
            .call(MasterProtocol.LOCATE, LocateRequest.newBuilder().setPath("/packed/b").build())
            .getExtents(0);
    Endpoint node = masters.transport().endpoint(b.getChunk().getNodes(0).getAddress());
    ReadRequest.Builder read =
        ReadRequest.newBuilder()
            .setGrant(b.getChunk().getGrant())
            .setOffset(b.getExtent().getOffset())
            .setLength(5000);
    try (Reply<Nothing> reply = Futures.await(node.fetch(ChunkProtocol.READ, read.build()))) {
      assertThat(reply.payload().toString(UTF_8))
          .contains("bbbbb")
          .doesNotContain("aaaaa", "ccccc");
    }
    assertFails(
        ErrorCode.PERMISSION_DENIED,
        () -> Futures.await(node.fetch(ChunkProtocol.READ, read.setLength(5001).build())));
    assertFails(
        ErrorCode.PERMISSION_DENIED,
        () ->
            Futures.await(node.fetch(ChunkProtocol.READ, read.setLength(1).clearGrant().build())));
  }

  @Test
  void aStreamShowsWhatItHasSyncedAndKeepsOthersOut() throws IOException {
    try (GfsOutputStream out = gfs.create("/stream/file")) {
      out.write(bytes(1, 100));
      assertThat(gfs.find("/stream/file")).isEmpty();
      out.sync();
      out.write(bytes(2, 100));
      assertThat(gfs.read("/stream/file")).isEqualTo(bytes(1, 100));
      assertFails(ErrorCode.BUSY, () -> gfs.appender("/stream/file"));
      gfs.snapshot("/stream/file", "/stream/snapshot", false);
      gfs.rename("/stream/file", "/stream/renamed");
    }
    assertThat(gfs.read("/stream/snapshot")).isEqualTo(bytes(1, 100));
    assertThat(gfs.read("/stream/renamed")).isEqualTo(Bytes.concat(bytes(1, 100), bytes(2, 100)));
  }

  @Test
  void anAppenderFollowsItsPathWhenTheFileIsRotated() {
    Appender appender = gfs.appender("/rotate/log");
    appender.append("old".getBytes(UTF_8));
    gfs.rename("/rotate/log", "/rotate/log.1");
    appender.append("new".getBytes(UTF_8));
    assertThat(gfs.read("/rotate/log.1")).asString().isEqualTo("old");
    assertThat(gfs.read("/rotate/log")).asString().isEqualTo("new");
  }
}
