package dev.quarry.it.files;

import static dev.quarry.it.files.Fixtures.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.quarry.gfs.Appender;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCommandsTest {
  private final TestCluster cluster = TestCluster.shared();
  private final Gfs gfs = new Gfs(cluster.connect());

  @TempDir Path local;

  @Test
  void aTreeGoesInAndComesOutTheSame() throws IOException {
    Path tree = Files.createDirectories(local.resolve("tree/a/empty")).getParent().getParent();
    Map<String, Integer> sizes =
        Map.of("a.txt", 0, "a/b c", 4096, "a/[x]*", 4097, "z", 3 * Fixtures.MB + 1);
    for (var file : sizes.entrySet()) {
      Files.write(tree.resolve(file.getKey()), bytes(1, file.getValue()));
    }
    cluster.ok("fs", "put", tree, "/trip/");
    assertThat(cluster.ok("fs", "ls", "-R", "/trip/tree").lines())
        .containsExactly(
            "/trip/tree/a",
            "/trip/tree/a.txt",
            "/trip/tree/a/[x]*",
            "/trip/tree/a/b c",
            "/trip/tree/a/empty",
            "/trip/tree/z");
    cluster.ok("fs", "get", "/trip/tree", local.resolve("copy"));
    cluster.shell("diff -r " + tree + " " + local.resolve("copy")).succeeds();
    assertThat(cluster.ok("fs", "cat", "/trip/tree/a/[x]*").bytes()).isEqualTo(bytes(1, 4097));
    assertThat(cluster.ok("fs", "du", "/trip").out()).startsWith((3 * Fixtures.MB + 8194) + "  7");
    cluster.run("fs", "put", tree, "/trip/").fails(1, "already exists", "--force");
    cluster
        .run("fs", "get", "/trip/tree/z", local.resolve("copy"))
        .fails(1, "already exists", "--force");

    long untouched = gfs.stat("/trip/tree/z").id();
    Files.writeString(tree.resolve("a.txt"), "changed");
    gfs.delete("/trip/tree/a/b c", false);
    cluster.ok("fs", "put", "--update", tree, "/trip/tree");
    assertThat(gfs.stat("/trip/tree/z").id()).isEqualTo(untouched);
    assertThat(gfs.read("/trip/tree/a.txt")).asString().isEqualTo("changed");
    assertThat(gfs.read("/trip/tree/a/b c")).isEqualTo(bytes(1, 4096));
  }

  @Test
  void filesAreEditedWithoutBeingRewritten() {
    String script =
        """
        set -e
        printf 'one\\r\\ntwo' | quarry fs append /edit/é
        quarry fs snapshot /edit/é /edit/before
        printf T | quarry fs write /edit/é --offset 5
        echo three | quarry fs append /edit/é --whole --id k
        echo again | quarry fs append /edit/é --whole --id k
        quarry fs cp /edit/before /edit/part
        quarry fs truncate /edit/part --size 2
        quarry fs concat /edit/é '/edit/p*'
        quarry fs mv '/edit/*' /edited/
        quarry fs tail -n 3 /edited/é
        quarry fs checksum /edited/before
        """;
    String sum = Hashing.sha256().hashString("one\r\ntwo\n", UTF_8).toString();
    assertThat(cluster.shell(script).succeeds().out())
        .isEqualTo("Two\nthree\non" + sum + "  /edited/before\n");
  }

  @Test
  void whatIsRemovedOrReplacedCanBeRestored() {
    gfs.write("/bin/folder/file", "first".getBytes(UTF_8));
    cluster
        .spawn("fs", "put", "--force", "-", "/bin/folder/file")
        .feed("second".getBytes(UTF_8))
        .await()
        .succeeds();
    cluster.run("fs", "rm", "/bin/folder").fails(1, "not empty", "-r");
    cluster.ok("fs", "rm", "-r", "/bin/folder");
    assertThat(cluster.ok("fs", "trash").out()).contains("/bin/folder\n", "/bin/folder/file\n");
    cluster.ok("fs", "restore", "/bin/folder");
    assertThat(gfs.read("/bin/folder/file")).asString().isEqualTo("second");
    cluster.ok("fs", "rm", "--skip-trash", "/bin/folder/file");
    cluster.ok("fs", "restore", "/bin/folder/file");
    assertThat(gfs.read("/bin/folder/file")).asString().isEqualTo("first");
  }

  @Test
  void attributesAreSetAndShown() {
    gfs.write("/attributes/file", bytes(2, 10_000));
    String script =
        """
        set -e
        quarry fs chmod -R go+rX /attributes
        quarry fs chown -R ada:staff /attributes
        quarry fs setrep 2 /attributes
        quarry fs quota /attributes --bytes 1MB >/dev/null
        quarry fs ls -ld /attributes /attributes/file
        """;
    assertThat(cluster.shell(script).succeeds().out().replaceAll(" +", " "))
        .contains("drwxr-xr-x - ada staff 10000", "-rw-r--r-- 2 ada staff 10000");
    cluster
        .shell("head -c 2000000 /dev/zero | quarry fs put - /attributes/big")
        .fails(1, "/attributes would be over its quota of 1MB");
    assertThat(gfs.list("/attributes")).hasSize(1);
  }

  @Test
  void tailFollowsAGrowingFile() throws IOException {
    Appender appender = gfs.appender("/followed");
    appender.append("old\n".getBytes(UTF_8));
    Path seen = local.resolve("seen");
    Command tail =
        new Command(
            Map.of("QUARRY_CLUSTER", cluster.path().toString()),
            List.of(
                "sh",
                "-c",
                "exec \"$0\" fs tail -f /followed >\"$1\"",
                Command.LAUNCHER.toString(),
                seen.toString()));
    Fixtures.eventually().untilAsserted(() -> assertThat(seen).hasContent("old\n"));
    appender.append("new\n".getBytes(UTF_8));
    Fixtures.eventually().untilAsserted(() -> assertThat(seen).hasContent("old\nnew\n"));
    tail.interrupt().await();
  }

  @Test
  void mistakesAreNamedAndLeaveNothingBehind() throws IOException {
    gfs.write("/mistakes/file", new byte[1]);
    Path file = Files.write(local.resolve("file"), bytes(3, 2 * Fixtures.MB));
    cluster
        .run("fs", "put", local.resolve("missing"), "/mistakes/")
        .fails(1, "missing: no such file");
    cluster
        .run("fs", "put", file, "/mistakes/file/below")
        .fails(1, "/mistakes/file is a file, not a folder");
    cluster.run("fs", "cat", "/mistakes/*.txt").fails(1, "/mistakes/*.txt: no such file");
    cluster.run("fs", "cat", "/mistakes").fails(1, "is a folder");
    cluster.run("fs", "mkdir", "/mistakes/" + "n".repeat(256)).fails(1, "bytes in a name", "255");
    cluster
        .shell(
            "head -c 17000000 /dev/zero | quarry fs append /mistakes/file; exit ${PIPESTATUS[1]}")
        .fails(1, "limit of 16MB");
    cluster
        .spawn("fs", "put", "-", "/mistakes/interrupted")
        .feed(bytes(4, 5 * Fixtures.MB))
        .interrupt()
        .process()
        .onExit()
        .join();
    assertThat(gfs.list("/mistakes")).extracting(FileStatus::length).containsExactly(1L);
  }
}
