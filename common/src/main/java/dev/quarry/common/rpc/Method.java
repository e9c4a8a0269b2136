package dev.quarry.common.rpc;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.security.Identity;
import java.time.Duration;

/**
 * A call that a server offers.
 *
 * @param timeout how long a caller waits for one reply
 * @param once whether {@link Masters} sends a request id, so that a retry takes effect once
 */
public record Method<Q extends MessageLite, R extends MessageLite>(
    String name,
    Access access,
    Parser<Q> requestParser,
    Parser<R> replyParser,
    Duration timeout,
    boolean once) {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  /** Who may call a method at all. Its handler checks what depends on the request. */
  public enum Access {
    USER,
    ADMIN,
    NODE;

    boolean admits(Identity caller) {
      return switch (this) {
        case USER -> true;
        case ADMIN -> caller.isAdmin();
        case NODE -> caller.isNode();
      };
    }
  }

  /** A method that is harmless to repeat. */
  public static <Q extends MessageLite, R extends MessageLite> Method<Q, R> of(
      String name, Access access, Parser<Q> requestParser, Parser<R> replyParser) {
    return new Method<>(name, access, requestParser, replyParser, DEFAULT_TIMEOUT, false);
  }

  public Method<Q, R> takingEffectOnce() {
    return new Method<>(name, access, requestParser, replyParser, timeout, true);
  }

  public Method<Q, R> withTimeout(Duration longest) {
    return new Method<>(name, access, requestParser, replyParser, longest, once);
  }
}
