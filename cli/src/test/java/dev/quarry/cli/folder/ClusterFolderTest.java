package dev.quarry.cli.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.common.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterFolderTest {
  private static final List<NodeSpec> NODES =
      List.of(
          new NodeSpec(
              "master-1", NodeSpec.Role.MASTER, "127.0.0.1:1", "127.0.0.1:2", "r1", List.of()),
          new NodeSpec(
              "worker-2",
              NodeSpec.Role.WORKER,
              "127.0.0.1:3",
              "",
              "r1",
              List.of(Path.of("/a b"), Path.of("/c"))),
          new NodeSpec("worker-10", NodeSpec.Role.WORKER, "127.0.0.1:4", "", "r2", List.of()));

  @TempDir Path root;
  private ClusterFolder folder;

  @BeforeEach
  void create() throws IOException {
    folder = new ClusterFolder(root);
    try (Closeable lock = folder.lock()) {
      folder.create(NODES);
    }
  }

  @Test
  void filesSavedByAWindowsEditorReadTheSame() throws IOException {
    folder.saveSettings(new Settings(Map.of("master.cache-size", "1GB")));
    for (String name : List.of("cluster.properties", "settings.properties")) {
      Path file = root.resolve(name);
      Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", " \r\n"));
    }

    assertThat(folder.layout().nodes()).isEqualTo(NODES);
    assertThat(folder.settings().values()).isEqualTo(Map.of("master.cache-size", "1GB"));
  }

  @ParameterizedTest
  @CsvSource({
    "format=1, format=2, needs a newer Quarry",
    "role=master, role=boss, neither master nor worker",
    "127.0.0.1:3, nowhere, is not HOST:PORT"
  })
  void aLayoutThatCannotBeUsedIsRefusedWithTheReason(String good, String bad, String reason)
      throws IOException {
    Path file = root.resolve("cluster.properties");
    Files.writeString(file, Files.readString(file).replace(good, bad));

    assertThatThrownBy(folder::lock).hasMessageContaining(reason);
  }

  @Test
  void aClusterThatLostItsLayoutIsNotCreatedOver() throws IOException {
    Files.delete(root.resolve("cluster.properties"));

    assertThatThrownBy(folder::lock).hasMessageContaining("is not a cluster's folder");
  }

  @Test
  void aNodeTakesNeitherAnotherNodesDataNorStrangersFiles() throws IOException {
    String id = folder.layout().id();
    NodeFolder worker = folder.node("worker-2");
    Files.createDirectories(worker.data());
    Path stranger = Files.writeString(worker.data().resolve("photo.jpg"), "");
    assertThatThrownBy(() -> worker.claim(id)).hasMessageContaining("is not a node's data folder");
    assertThat(worker.data().toFile().list()).containsExactly("photo.jpg");

    Files.delete(stranger);
    Files.move(folder.node("master-1").data(), worker.data(), StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> worker.claim(id)).hasMessageContaining("belongs to master-1");
  }
}
