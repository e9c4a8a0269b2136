package dev.quarry.lock.server;

import static dev.quarry.lock.server.LoneMaster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.security.Identity;
import dev.quarry.lock.Change;
import dev.quarry.lock.Contents;
import dev.quarry.lock.Entry;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.LockOptions;
import dev.quarry.lock.Sequencer;
import dev.quarry.lock.Session;
import dev.quarry.lock.SessionOptions;
import dev.quarry.lock.Watch;
import dev.quarry.lock.proto.Handle;
import dev.quarry.lock.proto.OpenRequest;
import dev.quarry.lock.wire.LockProtocol;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  private static final byte[] EMPTY = {};

  private static LoneMaster master;
  private static LockClient client;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    master = new LoneMaster(folder);
    client = master.client(Identity.admin());
  }

  @AfterAll
  static void stop() throws Exception {
    master.close();
  }

  @Test
  void randomChangesAgreeWithAMapInTheCacheAndInTheWatch() {
    Random random = new Random(4);
    Map<String, Contents> model = new TreeMap<>();
    List<Change.Kind> expected = new ArrayList<>();
    client.mkdirs("/model");
    Session cached = client.openSession(SessionOptions.DEFAULTS.withCache());
    Watch watch = cached.watch("/model");
    long highest = 0;
    for (int step = 0; step < 400; step++) {
      String path = "/model/" + random.nextInt(4);
      Contents old = model.get(path);
      long generation = old == null ? 0 : old.generation();
      ByteString content = ByteString.copyFromUtf8("step " + step);
      int choice = random.nextInt(4);
      if (choice == 0 && old != null) {
        client.delete(path);
        model.remove(path);
        expected.add(Change.Kind.DELETED);
      } else if (choice == 1) {
        assertThat(client.compareAndSet(path, generation + 1, content.toByteArray())).isEmpty();
      } else if (choice == 2) {
        long next = client.compareAndSet(path, generation, content.toByteArray()).orElseThrow();
        assertThat(next).isGreaterThan(highest);
        highest = next;
        model.put(path, new Contents(content, next));
        expected.add(old == null ? Change.Kind.CREATED : Change.Kind.WRITTEN);
      }
      assertThat(cached.read(path)).isEqualTo(Optional.ofNullable(model.get(path)));
    }
    assertThat(client.list("/model")).map(Entry::path).containsExactlyElementsOf(model.keySet());
    assertThat(expected.stream().map(kind -> watch.next().kind())).isEqualTo(expected);
    await()
        .until(() -> master.store.run(view -> Tables.all(view, Tables.CHANGES)).join().isEmpty());
  }

  @Test
  void aLongFolderIsListedWholeAndGoesWithItsSession() {
    Session session = client.openSession();
    List<String> paths = IntStream.range(1000, 1450).mapToObj(i -> "/members/" + i).toList();
    paths.parallelStream().forEach(path -> session.createEphemeral(path, EMPTY));
    assertThat(client.list("/members"))
        .allMatch(Entry::ephemeral)
        .map(Entry::path)
        .isEqualTo(paths);

    client.delete("/members/1000");
    client.write("/members/1000", EMPTY);
    session.close();
    assertThat(client.list("/members")).map(Entry::path).containsExactly("/members/1000");
  }

  @Test
  void filesArePrivateUntilTheirOwnerSharesThem() {
    LockClient ada = master.client(Identity.user("ada"));
    LockClient bob = master.client(Identity.user("bob", "lab"));
    Session bobs = bob.openSession(SessionOptions.DEFAULTS.withCache());
    Watch early = bobs.watch("/ada");
    ada.write("/ada/secret", EMPTY);
    List<Runnable> reads =
        List.of(
            () -> bobs.read("/ada/secret"),
            () -> bob.list("/ada"),
            () -> bobs.watch("/ada/secret"),
            () -> bob.isHeld(new Sequencer("/ada/secret", 1)));
    List<Runnable> changes =
        List.of(
            () -> bob.write("/ada/secret", EMPTY),
            () -> bob.write("/ada/new", EMPTY),
            () -> bob.delete("/ada/secret"),
            () -> bob.delete("/ada"),
            () -> bobs.lock("/ada/secret"),
            () -> bob.setAccess("/ada", 0666, ""));
    Iterables.concat(reads, changes)
        .forEach(call -> assertFails(ErrorCode.PERMISSION_DENIED, call));

    ada.setAccess("/ada", 0640, "lab");
    ada.setAccess("/ada/secret", 0640, "lab");
    reads.forEach(Runnable::run);
    changes.forEach(call -> assertFails(ErrorCode.PERMISSION_DENIED, call));
    long shared = ada.write("/ada/secret", EMPTY);
    assertThat(early.next().path()).isEqualTo("/ada");
    assertThat(early.next().revision())
        .as("nothing from while the folder was private")
        .isEqualTo(shared);

    bobs.read("/ada/secret");
    ada.setAccess("/ada/secret", 0600, "");
    assertFails(ErrorCode.PERMISSION_DENIED, reads.get(0));
  }

  @Test
  void aSessionServesOnlyItsOwner() {
    long session =
        master
            .masters(Identity.user("ada"))
            .call(LockProtocol.OPEN, OpenRequest.getDefaultInstance())
            .getSession();
    assertFails(
        ErrorCode.PERMISSION_DENIED,
        () ->
            master
                .masters(Identity.user("bob"))
                .call(LockProtocol.CLOSE, Handle.newBuilder().setSession(session).build()));
  }

  @Test
  void badRequestsAreRefusedAndLeaveNothing() {
    client.write("/bad/file", EMPTY);
    Session session = client.openSession();
    for (String path : List.of("", "/bad/../x", "/bad/\0", "/bad/\ud800")) {
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> client.write(path, EMPTY));
    }
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> client.write("/bad" + "/x".repeat(600), EMPTY));
    assertFails(ErrorCode.NOT_A_FOLDER, () -> client.write("/bad/file/x/y", EMPTY));
    assertFails(ErrorCode.IS_A_FOLDER, () -> client.write("/bad", EMPTY));
    assertFails(ErrorCode.NOT_EMPTY, () -> client.delete("/bad"));
    assertFails(ErrorCode.ALREADY_EXISTS, () -> session.createEphemeral("/bad/file", EMPTY));
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        () -> session.lock("/bad/lock", LockOptions.SHARED.withLabel("x".repeat(257))));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> session.lock("/bad/lock", LockOptions.SHARED.withDelay(Duration.ofDays(1))));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> client.openSession(SessionOptions.DEFAULTS.withLease(Duration.ofMillis(-1))));
    session.lock("/bad/file");
    assertFails(ErrorCode.BUSY, () -> client.delete("/bad/file"));
    assertThat(client.list("/bad")).hasSize(1);
  }
}
