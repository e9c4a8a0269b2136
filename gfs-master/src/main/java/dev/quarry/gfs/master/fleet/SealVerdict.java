package dev.quarry.gfs.master.fleet;

import dev.quarry.gfs.master.schema.Chunk;
import dev.quarry.gfs.master.tree.Chunks;
import dev.quarry.gfs.proto.FenceReply;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The length at which a chunk is sealed, and the servers that hold that much.
 *
 * <p>Every replica has every acknowledged byte, and replicas are prefixes of one another. So any
 * replica that is sure to be whole gives a safe length, and the shortest such length is the one
 * that most replicas have. Without one, only all replicas together can tell.
 *
 * @param proven false if no replica could tell, which only a chunk that no file has may be sealed
 *     on
 */
public record SealVerdict(long length, boolean proven, List<String> holders) {
  /**
   * Returns null if sealing must wait for more answers.
   *
   * @param answers by name, from the servers that have fenced their replicas
   */
  public static @Nullable SealVerdict of(Chunk chunk, Map<String, FenceReply> answers) {
    OptionalLong length = lengths(answers, FenceReply::getWhole).min();
    if (length.isEmpty() && answers.size() == chunk.getPlacedCount()) {
      length = lengths(answers, FenceReply::getPresent).max();
    }
    if (length.isEmpty() && !Chunks.isUnwanted(chunk)) {
      return null;
    }
    long sealed = Math.max(length.orElse(0), chunk.getLength());
    List<String> holders =
        chunk.getPlacedList().stream().filter(name -> holds(answers.get(name), sealed)).toList();
    return new SealVerdict(sealed, length.isPresent(), holders);
  }

  private static boolean holds(@Nullable FenceReply answer, long length) {
    return answer != null && answer.getPresent() && answer.getLength() >= length;
  }

  private static LongStream lengths(Map<String, FenceReply> answers, Predicate<FenceReply> which) {
    return answers.values().stream().filter(which).mapToLong(FenceReply::getLength);
  }
}
