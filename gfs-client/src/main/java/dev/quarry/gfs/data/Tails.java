package dev.quarry.gfs.data;

import dev.quarry.common.Backoff;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.SealReply;
import dev.quarry.gfs.proto.SealRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.MasterProtocol;

/** Asks about the open chunks at the ends of files. */
public final class Tails {
  private Tails() {}

  /** How much of an open chunk may be read. If its primary cannot say, the chunk is sealed. */
  public static long length(Masters masters, LocatedChunk tail) {
    if (tail.getNodesCount() == 0) {
      return seal(masters, tail).getLength();
    }
    Endpoint primary = masters.transport().endpoint(tail.getNodes(0).getAddress());
    GrantRequest request = GrantRequest.newBuilder().setGrant(tail.getGrant()).build();
    try {
      return Futures.await(primary.call(ChunkProtocol.LENGTH, request)).getLength();
    } catch (QuarryException e) {
      return seal(masters, tail).getLength();
    }
  }

  static SealReply seal(Masters masters, LocatedChunk chunk) {
    SealRequest request = SealRequest.newBuilder().setGrant(chunk.getGrant()).build();
    return masters.call(MasterProtocol.SEAL, request);
  }

  /** Seals a chunk, and waits until it has enough replicas for its bytes to be acknowledged. */
  static SealReply sealSafely(Masters masters, LocatedChunk chunk, Backoff backoff) {
    while (true) {
      try {
        SealReply sealed = seal(masters, chunk);
        if (sealed.getSafe()) {
          return sealed;
        }
        throw new QuarryException(
            ErrorCode.DATA_UNAVAILABLE, "too few nodes with chunk " + chunk.getId() + " are up");
      } catch (QuarryException e) {
        if (e.code() != ErrorCode.DATA_UNAVAILABLE) {
          throw e;
        }
        backoff.pause(e);
      }
    }
  }
}
