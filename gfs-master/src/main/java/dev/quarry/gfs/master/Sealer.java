package dev.quarry.gfs.master;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Throwables;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Call;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.master.fleet.Fleet;
import dev.quarry.gfs.master.fleet.Roster;
import dev.quarry.gfs.master.fleet.SealVerdict;
import dev.quarry.gfs.master.fleet.Server;
import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.master.tree.Contents;
import dev.quarry.gfs.master.tree.MustSealFirst;
import dev.quarry.gfs.proto.FenceReply;
import dev.quarry.gfs.proto.FenceRequest;
import dev.quarry.gfs.wire.ChunkProtocol;
import dev.quarry.gfs.wire.GfsLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Seals chunks that their writers cannot: it fences the replicas, finds the length, sees that
 * enough replicas have it, and commits it. Callers join a seal that is under way.
 */
final class Sealer {
  /** Each round of a change that must seal first seals one of its files. */
  private static final int MAX_ROUNDS = 2 * GfsLimits.BATCH_EDITS;

  private record Fences(
      Chunk chunk,
      Map<String, FenceReply> answers,
      CompletableFuture<?> fromThoseUp,
      CompletableFuture<?> fromAll) {

    @Nullable SealVerdict verdict() {
      return SealVerdict.of(chunk, Map.copyOf(answers));
    }
  }

  private final Master master;
  private final ConcurrentMap<Long, CompletableFuture<Chunk>> underWay = new ConcurrentHashMap<>();

  Sealer(Master master) {
    this.master = master;
  }

  /** Completes with the chunk's record once it is sealed. */
  CompletableFuture<Chunk> seal(long id) {
    return Futures.shared(
        underWay,
        id,
        () ->
            master
                .store
                .run(tx -> Chunks.get(tx, id))
                .thenCompose(
                    chunk -> chunk.getSealed() ? completedFuture(chunk) : sealOpen(id, chunk)));
  }

  /**
   * Makes a caller's change once. Before it, it seals the tails that the change must know the
   * length of, and after it, as far as it can, those of files that lost their names.
   */
  <R extends MessageLite> CompletableFuture<R> changeOnce(
      Call call, Parser<R> parser, BiFunction<Transaction, Contents, R> change) {
    List<Long> displaced = new ArrayList<>(0);
    Function<Transaction, R> work =
        tx -> {
          Contents contents = master.contents(tx, call);
          R reply = change.apply(tx, contents);
          displaced.addAll(contents.namespace().displacedTails());
          return reply;
        };
    return whenSettled(() -> master.store.runOnce(call.requestId(), parser, work))
        .thenCompose(
            reply ->
                displaced.isEmpty()
                    ? completedFuture(reply)
                    : Futures.all(displaced.stream().map(this::seal).toList())
                        .handle((done, failure) -> reply));
  }

  /** Runs an attempt, and again after each seal that it asks for with {@link MustSealFirst}. */
  <R> CompletableFuture<R> whenSettled(Supplier<CompletableFuture<R>> attempt) {
    return retry(attempt, MAX_ROUNDS);
  }

  private <R> CompletableFuture<R> retry(Supplier<CompletableFuture<R>> attempt, int rounds) {
    return attempt
        .get()
        .exceptionallyCompose(
            failure -> {
              if (!(Throwables.getRootCause(failure) instanceof MustSealFirst first)) {
                return failedFuture(failure);
              } else if (rounds == 0) {
                throw new QuarryException(ErrorCode.BUSY, "others keep appending to the file");
              }
              return seal(first.chunk()).thenCompose(done -> retry(attempt, rounds - 1));
            });
  }

  private CompletableFuture<Chunk> sealOpen(long id, Chunk chunk) {
    Fences fences = master.store.locked(() -> fence(id, chunk));
    return fences
        .fromThoseUp()
        .thenCompose(some -> fences.verdict() != null ? completedFuture(null) : fences.fromAll())
        .thenCompose(enough -> spread(id, chunk, verdictOf(id, fences)))
        .thenCompose(verdict -> master.store.run(tx -> commit(tx, id, verdict)));
  }

  private Fences fence(long id, Chunk chunk) {
    FenceRequest request = FenceRequest.newBuilder().setChunk(id).build();
    Map<String, FenceReply> answers = new ConcurrentHashMap<>();
    List<CompletableFuture<Boolean>> all = new ArrayList<>();
    List<CompletableFuture<Boolean>> up = new ArrayList<>();
    Roster roster = master.fleet().roster();
    for (Server server : master.fleet().servers(chunk.getPlacedList())) {
      NodeInfo node = server.node();
      CompletableFuture<Boolean> ended =
          master
              .call(node, ChunkProtocol.FENCE, request)
              .handle(
                  (reply, failure) ->
                      failure == null && answers.put(node.getName(), reply) == null);
      all.add(ended);
      if (roster.isUp(server) || roster.isExpected(server)) {
        up.add(ended);
      }
    }
    return new Fences(chunk, answers, Futures.all(up), Futures.all(all));
  }

  private static SealVerdict verdictOf(long id, Fences fences) {
    SealVerdict verdict = fences.verdict();
    if (verdict == null) {
      throw new QuarryException(
          ErrorCode.DATA_UNAVAILABLE,
          "the end of chunk %d is unknown until a whole replica is back; it was on %s"
              .formatted(id, String.join(", ", fences.chunk().getPlacedList())));
    }
    return verdict;
  }

  /** Copies a length that too few replicas have. Where that cannot be done, repair will do it. */
  private CompletableFuture<SealVerdict> spread(long id, Chunk chunk, SealVerdict verdict) {
    return master.store.locked(
        () -> {
          Fleet fleet = master.fleet();
          List<Server> holders = fleet.servers(verdict.holders());
          boolean thin = !holders.isEmpty() && holders.size() < fleet.minimumReplicas(chunk);
          Server target =
              thin && verdict.length() > 0 ? fleet.chooseAnother(holders, verdict.length()) : null;
          if (target == null) {
            return completedFuture(verdict);
          }
          List<String> more = new ArrayList<>(verdict.holders());
          more.add(target.node().getName());
          return master
              .copy(id, verdict.length(), holders, target)
              .handle(
                  (done, failure) ->
                      failure == null ? new SealVerdict(verdict.length(), true, more) : verdict);
        });
  }

  private Chunk commit(Transaction tx, long id, SealVerdict verdict) {
    Chunk chunk = Chunks.get(tx, id);
    if (chunk.getSealed()) {
      return chunk;
    }
    if (!verdict.proven() && !Chunks.isUnwanted(chunk)) {
      throw new QuarryException(ErrorCode.UNAVAILABLE, "the chunk came into use during its seal");
    }
    // With no holder, the pipeline is still the best hint of where to look.
    List<String> holders = verdict.holders().isEmpty() ? chunk.getPlacedList() : verdict.holders();
    Chunk sealed = Chunks.seal(tx, id, Math.max(verdict.length(), chunk.getLength()), holders);
    master.noteSeal(tx, id);
    return sealed;
  }
}
