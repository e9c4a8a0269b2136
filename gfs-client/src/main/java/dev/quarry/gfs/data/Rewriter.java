package dev.quarry.gfs.data;

import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.AllocateRequest;
import dev.quarry.gfs.proto.CompactRequest;
import dev.quarry.gfs.proto.LocatedExtent;
import dev.quarry.gfs.proto.ReplaceRequest;
import dev.quarry.gfs.proto.Run;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.gfs.wire.Packet;
import dev.quarry.gfs.wire.PacketBuilder;
import java.nio.ByteBuffer;

/** Does a compaction for the master: reads runs of extents and writes them to one new chunk. */
public final class Rewriter {
  private final Masters masters;
  private final Neighbourhood neighbourhood;

  /** Takes the address of the node that it runs on. */
  public Rewriter(Masters masters, String near) {
    this.masters = masters;
    this.neighbourhood = new Neighbourhood(near, true);
  }

  /** A failure loses nothing: the old extents stay, and the new chunk goes with the session. */
  public void compact(CompactRequest request) {
    try (Session session = new Session(masters, neighbourhood);
        ExtentReader reader = new ExtentReader(masters.transport(), neighbourhood)) {
      ChunkWriter writer =
          session.allocate(AllocateRequest.newBuilder().setReplication(request.getReplication()));
      ReplaceRequest.Builder replace =
          ReplaceRequest.newBuilder().setSession(session.id()).addAllRuns(request.getRunsList());
      long offset = 0;
      for (Run run : request.getRunsList()) {
        long length = copy(run, reader, writer);
        replace.addExtents(writer.extent(offset, length));
        offset += length;
      }
      Futures.await(writer.append(Packet.EMPTY, ChunkWriter.Until.SEALED));
      masters.call(MasterProtocol.REPLACE, replace.setFinished(writer.finished()).build());
    }
  }

  /** Each run starts a packet, so that no block holds bytes of two files. */
  private static long copy(Run run, ExtentReader reader, ChunkWriter writer) {
    long length = run.getExtentsList().stream().mapToLong(e -> e.getExtent().getLength()).sum();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, GfsLimits.PIECE_BYTES));
    for (LocatedExtent extent : run.getExtentsList()) {
      long end = extent.getFileOffset() + extent.getExtent().getLength();
      for (long at = extent.getFileOffset(); at < end; ) {
        int count = reader.pieceLength(extent, at, buffer.remaining());
        try (Piece piece = reader.start(extent, at, count).await()) {
          piece.drainTo(buffer);
        }
        at += count;
        if (!buffer.hasRemaining()) {
          flush(buffer, writer);
        }
      }
    }
    flush(buffer, writer);
    return length;
  }

  private static void flush(ByteBuffer buffer, ChunkWriter writer) {
    if (buffer.position() > 0) {
      PacketBuilder builder = new PacketBuilder(buffer.position(), buffer.position());
      builder.write(buffer.flip());
      buffer.clear();
      try (Packet packet = builder.finish()) {
        Futures.await(writer.append(packet, ChunkWriter.Until.WRITTEN));
      }
    }
  }
}
