package dev.quarry.gfs.data;

import dev.quarry.common.Backoff;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.AppendRequest;
import dev.quarry.gfs.proto.AppendTargetRequest;
import dev.quarry.gfs.proto.FindRecordRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.SealReply;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.gfs.wire.Packet;
import dev.quarry.gfs.wire.PacketBuilder;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Appends records to a file exactly once. A record is never sent to one chunk twice. When its fate
 * is in doubt, the chunk is sealed and searched for the record's marker. Thread-safe.
 */
public final class RecordWriter {
  private final Masters masters;
  private final String path;
  private final long writer = new SecureRandom().nextLong();
  private final AtomicLong sequences = new AtomicLong();
  private volatile LocatedChunk target;

  public RecordWriter(Masters masters, String path) {
    this.masters = masters;
    this.path = path;
    this.target = findTarget(0);
  }

  public void append(ByteBuffer record) {
    GfsLimits.check(record.remaining(), GfsLimits.RECORD_BYTES, "bytes in a record");
    if (!record.hasRemaining()) {
      return;
    }
    long sequence = sequences.incrementAndGet();
    Backoff backoff = new Backoff(Session.PATIENCE);
    try (Packet packet = PacketBuilder.record(record, writer, sequence)) {
      for (LocatedChunk chunk = target; ; chunk = replace(chunk)) {
        AppendRequest request =
            AppendRequest.newBuilder().setGrant(chunk.getGrant()).setSync(true).build();
        Endpoint primary = ChunkWriter.primaryOf(masters.transport(), chunk);
        try {
          ByteBuf blocks = packet.blocks().retainedDuplicate();
          if (!Futures.await(primary.send(ChunkProtocol.APPEND, request, blocks)).getRefused()) {
            return;
          }
        } catch (QuarryException failure) {
          if (hasLanded(chunk, sequence, backoff)) {
            return;
          }
          backoff.pause(failure);
        }
      }
    }
  }

  private synchronized LocatedChunk replace(LocatedChunk spent) {
    if (target.getId() == spent.getId()) {
      target = findTarget(spent.getId());
    }
    return target;
  }

  private LocatedChunk findTarget(long spent) {
    return masters.call(
        MasterProtocol.APPEND_TARGET,
        AppendTargetRequest.newBuilder().setPath(path).setSpent(spent).build());
  }

  private boolean hasLanded(LocatedChunk chunk, long sequence, Backoff backoff) {
    try {
      while (true) {
        SealReply sealed = Tails.sealSafely(masters, chunk, backoff);
        try {
          return sealed.getLength() > 0 && search(sealed.getChunk(), sequence);
        } catch (QuarryException e) {
          backoff.pause(e);
        }
      }
    } catch (QuarryException e) {
      throw new QuarryException(
          ErrorCode.OUTCOME_UNKNOWN,
          path + ": cannot tell whether the record was appended: " + e.getMessage(),
          e);
    }
  }

  private boolean search(LocatedChunk chunk, long sequence) {
    FindRecordRequest request =
        FindRecordRequest.newBuilder()
            .setGrant(chunk.getGrant())
            .setWriter(writer)
            .setSequence(sequence)
            .build();
    QuarryException failure = new QuarryException(ErrorCode.UNAVAILABLE, "no replica is up");
    for (NodeInfo node : chunk.getNodesList()) {
      try {
        Endpoint replica = masters.transport().endpoint(node.getAddress());
        return Futures.await(replica.call(ChunkProtocol.FIND_RECORD, request)).getFound();
      } catch (QuarryException e) {
        failure = e;
      }
    }
    throw failure;
  }
}
