package dev.quarry.lock;

import com.google.protobuf.ByteString;
import dev.quarry.lock.proto.ReadReply;
import java.util.Optional;

/**
 * A whole file.
 *
 * @param generation rises with each write and is never used again, even after a delete
 */
public record Contents(ByteString bytes, long generation) {
  public String text() {
    return bytes.toStringUtf8();
  }

  static Optional<Contents> of(ReadReply reply) {
    return reply.getGeneration() == 0
        ? Optional.empty()
        : Optional.of(new Contents(reply.getContent(), reply.getGeneration()));
  }
}
