package dev.quarry.gfs.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quarry.gfs.wire.BlockIndex;
import dev.quarry.gfs.wire.Blocks;
import dev.quarry.gfs.wire.Packet;
import dev.quarry.gfs.wire.PacketBuilder;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BlockPieceTest {
  /** A replica's file as a chunkserver would lay it out, beside the bytes that it stands for. */
  private static final class Replica {
    final ByteBuf file = Unpooled.buffer().writeZero(BlockIndex.FIRST_POSITION);
    final ByteArrayOutputStream model = new ByteArrayOutputStream();
    final BlockIndex index = new BlockIndex();

    Replica(Random random) {
      for (int appends = 1 + random.nextInt(12); appends > 0; appends--) {
        byte[] data =
            new byte
                [random.nextBoolean() ? 4096 * (1 + random.nextInt(3)) : 1 + random.nextInt(9000)];
        random.nextBytes(data);
        try (Packet packet =
            random.nextInt(4) == 0
                ? PacketBuilder.record(ByteBuffer.wrap(data), 1, 2)
                : stream(data, random)) {
          for (Blocks blocks = new Blocks(packet.blocks().nioBuffer()); blocks.hasBlock(); ) {
            blocks.setOffset(index.length());
            index.add(blocks);
          }
          file.writeBytes(packet.blocks());
        }
        model.writeBytes(data);
      }
    }

    private static Packet stream(byte[] data, Random random) {
      PacketBuilder builder = new PacketBuilder(1, data.length);
      for (int at = 0; at < data.length; at = builder.length()) {
        builder.write(ByteBuffer.wrap(data, at, 1 + random.nextInt(data.length - at)));
      }
      return builder.finish();
    }

    byte[] read(int offset, int length) {
      BlockIndex.Span span = BlockIndex.decode(index.encode()).span(offset, length);
      ByteBuffer target = ByteBuffer.allocate(length);
      try (Piece piece =
          BlockPiece.verify(file.copy((int) span.position(), span.bytes()), offset, length)) {
        while (piece.remaining() > 0) {
          piece.drainTo(target.limit(Math.min(length, target.position() + 1000)));
        }
      }
      return target.array();
    }
  }

  @Property(tries = 300, seed = "1")
  void anyRangeReadsBackAsItWasAppended(@ForAll long seed) {
    Random random = new Random(seed);
    Replica replica = new Replica(random);
    byte[] model = replica.model.toByteArray();
    for (int i = 0; i < 20; i++) {
      int offset = random.nextInt(model.length);
      int length = 1 + random.nextInt(model.length - offset);
      assertThat(replica.read(offset, length))
          .isEqualTo(Arrays.copyOfRange(model, offset, offset + length));
    }
  }

  @Property(tries = 300, seed = "2")
  void aFlippedBitInAnyHeaderOrDataIsCaught(@ForAll long seed) {
    Random random = new Random(seed);
    Replica replica = new Replica(random);
    int length = replica.model.size();
    // The first header gets more than its share, and a marker at the very end guards no data.
    int span = random.nextBoolean() ? Blocks.HEADER_BYTES : length;
    int at = BlockIndex.FIRST_POSITION + random.nextInt(span);
    replica.file.setByte(at, replica.file.getByte(at) ^ 1 << random.nextInt(8));
    assertThatThrownBy(() -> replica.read(0, length)).hasMessageContaining("damage");
  }
}
