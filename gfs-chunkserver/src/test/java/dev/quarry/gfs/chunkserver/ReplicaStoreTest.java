package dev.quarry.gfs.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.gfs.proto.ReplicaReport;
import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.Packet;
import dev.quarry.gfs.wire.PacketBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaStoreTest {
  private static final int APPEND_BYTES = 5000;
  private static final ReplicaName OPEN = new ReplicaName(7, 0, ReplicaName.Kind.OPEN);

  @TempDir Path folder;

  private static ReplicaStore open(String owner, Path... disks) {
    return new ReplicaStore(List.of(disks), owner, 0, () -> {});
  }

  /** Leaves an open replica of so many appends, as a killed process would. */
  private static Path writeAndCrash(Path diskFolder, int appends) throws IOException {
    try (Disk disk = new Disk(diskFolder, "me", 0);
        ReplicaWriter writer = new ReplicaWriter(disk, OPEN)) {
      for (int i = 0; i < appends; i++) {
        try (Packet packet = PacketBuilder.record(ByteBuffer.allocate(APPEND_BYTES), 1, i)) {
          long offset = (long) i * APPEND_BYTES;
          for (Blocks blocks = new Blocks(packet.blocks().nioBuffer());
              blocks.hasBlock();
              blocks.next()) {
            blocks.setOffset(offset);
            offset += blocks.length();
          }
          writer.write(List.of(packet.blocks().nioBuffer()));
        }
      }
      writer.sync();
      return disk.path(OPEN);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void aReplicaThatWasOpenIsSealedWhole(int appends) throws IOException {
    writeAndCrash(folder, appends);
    try (ReplicaStore store = open("me", folder)) {
      assertThat(store.get(7).name())
          .isEqualTo(new ReplicaName(7, (long) appends * APPEND_BYTES, ReplicaName.Kind.CHUNK));
      assertThat(store.get(7).open()).isNull();
    }
  }

  @Test
  void aReplicaThatWasCutShortEndsOnAWholeAppendAndNeverClaimsToBeWhole() throws IOException {
    Path file = writeAndCrash(folder, 3);
    byte[] bytes = Files.readAllBytes(file);
    int stride = (bytes.length - BlockIndex.FIRST_POSITION - Blocks.HEADER_BYTES) / 3;
    int first = BlockIndex.FIRST_POSITION;
    for (int size :
        new int[] {
          0,
          5,
          first,
          first + Blocks.FULL_BYTES,
          first + stride - 1,
          first + stride,
          first + 3 * stride,
          bytes.length - 1
        }) {
      Files.write(file, Arrays.copyOf(bytes, size));
      try (ReplicaStore store = open("me", folder)) {
        long whole = (long) Math.max(0, size - first) / stride * APPEND_BYTES;
        assertThat(store.get(7).name())
            .as("cut to %d", size)
            .isEqualTo(new ReplicaName(7, whole, ReplicaName.Kind.TORN));
        assertThat(store.get(7).path()).hasSize(size);
        store.delete(7);
      }
    }
  }

  @Test
  void theFirstSyncCoversTheFileAndItsName() throws IOException {
    Path events = folder.resolve("events.jfr");
    Path file;
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      file = writeAndCrash(folder.resolve("disk"), 2);
      recording.dump(events);
    }
    assertThat(RecordingFile.readAllEvents(events))
        .extracting(event -> Path.of(event.getString("path")))
        .contains(file.getParent().getParent())
        .endsWith(file, file.getParent());
  }

  @Test
  void aFolderOfAnotherOwnerOrFormatIsRefusedUntouched() throws IOException {
    Path file = writeAndCrash(folder, 1);
    assertThatThrownBy(() -> open("another", folder))
        .hasMessageContaining("belongs to another cluster or node");
    Files.writeString(folder.resolve("stamp"), "quarry-chunks 2\nme");
    assertThatThrownBy(() -> open("me", folder))
        .hasMessageContaining("format that this release does not know");
    assertThat(file).exists();
  }

  @Test
  void aLostDiskTakesOnlyItsOwnReplicasWithIt() throws IOException {
    Path lost = folder.resolve("lost");
    Path kept = folder.resolve("kept");
    writeAndCrash(lost, 1);
    try (ReplicaStore store = open("me", lost, kept)) {
      Files.move(lost, folder.resolve("unplugged"));
      assertThat(store.checkDisks().getFailedDisksList()).containsExactly(lost.toString());
      assertThat(store.takeChanges(10))
          .extracting(ReplicaReport::getState)
          .containsExactly(ReplicaReport.State.GONE);
      for (int i = 0; i < 50; i++) {
        assertThat(store.chooseDisk(1).folder()).isEqualTo(kept);
      }
    }
  }
}
