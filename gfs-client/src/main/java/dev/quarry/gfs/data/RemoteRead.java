package dev.quarry.gfs.data;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Reply;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.proto.GrantRequest;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.ReadRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads part of a chunk over the network. It turns to the next replica when one fails, and asks the
 * next as well when one is slow.
 */
final class RemoteRead implements PieceRead {
  private static final long HEDGE_MILLIS = 250;

  private record Attempt(NodeInfo node, CompletableFuture<Reply<Nothing>> reply) {}

  private final Transport transport;
  private final Neighbourhood neighbourhood;
  private final long chunk;
  private final ReadRequest request;
  private final Iterator<NodeInfo> untried;
  private final List<Attempt> attempts = new ArrayList<>(2);
  private final List<String> failures = new ArrayList<>(0);

  RemoteRead(
      Transport transport, Neighbourhood neighbourhood, LocatedChunk chunk, long at, int length) {
    this.transport = transport;
    this.neighbourhood = neighbourhood;
    this.chunk = chunk.getId();
    this.request =
        ReadRequest.newBuilder().setGrant(chunk.getGrant()).setOffset(at).setLength(length).build();
    this.untried = neighbourhood.rank(chunk).iterator();
    askNext();
  }

  @Override
  public Piece await() {
    try {
      while (!attempts.isEmpty()) {
        Attempt answered = nextAnswer();
        if (answered == null) {
          attempts.forEach(slow -> neighbourhood.shun(slow.node()));
        } else {
          attempts.remove(answered);
          try {
            ByteBuf blocks = Futures.await(answered.reply()).payload();
            return BlockPiece.verify(blocks, request.getOffset(), request.getLength());
          } catch (QuarryException e) {
            blame(answered.node(), e);
          }
        }
        askNext();
      }
    } finally {
      close();
    }
    String holders = failures.isEmpty() ? "no node holds it" : String.join("; ", failures);
    throw new QuarryException(
        ErrorCode.DATA_UNAVAILABLE,
        "no replica of chunk " + chunk + " can be read (" + holders + ")");
  }

  @Override
  public void close() {
    for (Attempt attempt : attempts) {
      if (!attempt.reply().cancel(false)) {
        attempt.reply().thenAccept(Reply::close);
      }
    }
    attempts.clear();
  }

  private void askNext() {
    if (untried.hasNext()) {
      NodeInfo node = untried.next();
      String lane = request.getLength() > 64 * Units.KB ? "read" : "control";
      Endpoint endpoint = transport.endpoint(node.getAddress(), lane);
      attempts.add(new Attempt(node, endpoint.fetch(ChunkProtocol.READ, request)));
    }
  }

  /** An attempt that has ended, or null if none does before it is time to hedge. */
  private @Nullable Attempt nextAnswer() {
    CompletableFuture<?> any = attempts.get(0).reply();
    if (attempts.size() > 1) {
      any =
          CompletableFuture.anyOf(
              attempts.stream().map(Attempt::reply).toArray(CompletableFuture[]::new));
    }
    Futures.awaitEnd(any, Duration.ofMillis(HEDGE_MILLIS));
    for (Attempt attempt : attempts) {
      if (attempt.reply().isDone()) {
        return attempt;
      }
    }
    return null;
  }

  private void blame(NodeInfo node, QuarryException failure) {
    if (failure.code() == ErrorCode.CANCELLED) {
      throw failure;
    }
    failures.add(node.getName() + ": " + failure.getMessage());
    neighbourhood.shun(node);
    if (failure.code() == ErrorCode.CORRUPT) {
      // The node checks for itself, so that no client can condemn a good replica.
      GrantRequest suspect = GrantRequest.newBuilder().setGrant(request.getGrant()).build();
      transport.endpoint(node.getAddress()).call(ChunkProtocol.VERIFY, suspect);
    }
  }
}
