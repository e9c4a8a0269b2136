package dev.quarry.gfs.data;

import com.google.protobuf.ByteString;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.LocatedExtent;
import dev.quarry.gfs.wire.GfsLimits;

/** Reads extents from wherever is quickest: the master's reply, a local file or the network. */
public final class ExtentReader implements AutoCloseable {
  /** A local read is as large as stays in the processor's cache until it is checked and copied. */
  private static final int DIRECT_PIECE_BYTES = 256 * Units.KB;

  /** Opening a replica's file costs a call of its own, which a shorter extent does not repay. */
  private static final int DIRECT_EXTENT_BYTES = 256 * Units.KB;

  private final Transport transport;
  private final Neighbourhood neighbourhood;
  private final DirectReplicas direct;

  public ExtentReader(Transport transport, Neighbourhood neighbourhood) {
    this.transport = transport;
    this.neighbourhood = neighbourhood;
    this.direct = new DirectReplicas(transport, neighbourhood);
  }

  /** The most that one read at this offset of the file should take, if no more is wanted. */
  public int pieceLength(LocatedExtent extent, long fileOffset, long wanted) {
    long left = extent.getFileOffset() + extent.getExtent().getLength() - fileOffset;
    int most = isDirect(extent) ? DIRECT_PIECE_BYTES : GfsLimits.PIECE_BYTES;
    return (int) Math.min(Math.min(left, wanted), most);
  }

  /** Begins to read at an offset of the file, at most {@link #pieceLength} bytes. */
  public PieceRead start(LocatedExtent located, long fileOffset, int length) {
    Extent extent = located.getExtent();
    long at = extent.getOffset() + fileOffset - located.getFileOffset();
    if (extent.getChunk() == 0) {
      ByteString data = extent.getData().substring((int) at, (int) at + length);
      return () -> new InlinePiece(data.asReadOnlyByteBuffer());
    }
    LocatedChunk chunk = located.getChunk();
    if (!isDirect(located)) {
      return new RemoteRead(transport, neighbourhood, chunk, at, length);
    }
    return () -> {
      Piece piece = direct.read(chunk, at, length);
      return piece != null
          ? piece
          : new RemoteRead(transport, neighbourhood, chunk, at, length).await();
    };
  }

  @Override
  public void close() {
    direct.close();
  }

  private boolean isDirect(LocatedExtent extent) {
    return extent.getExtent().getLength() >= DIRECT_EXTENT_BYTES
        && direct.canRead(extent.getChunk());
  }
}
