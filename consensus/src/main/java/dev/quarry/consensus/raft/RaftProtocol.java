package dev.quarry.consensus.raft;

import com.google.protobuf.UnsafeByteOperations;
import dev.quarry.common.rpc.Method;
import dev.quarry.consensus.proto.RaftMessage;
import java.time.Duration;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** What masters say to each other. */
final class RaftProtocol {
  static final Method<RaftMessage, RaftMessage> APPEND = method("Append", Duration.ofSeconds(5));
  static final Method<RaftMessage, RaftMessage> VOTE = method("Vote", Duration.ofSeconds(2));
  static final Method<RaftMessage, RaftMessage> STAND = method("Stand", Duration.ofSeconds(2));
  static final Method<RaftMessage, RaftMessage> INSTALL = method("Install", Duration.ofSeconds(30));

  private RaftProtocol() {}

  static RaftMessage wrap(MessageLite message) {
    return RaftMessage.newBuilder()
        .setBody(UnsafeByteOperations.unsafeWrap(message.toByteArray()))
        .build();
  }

  private static Method<RaftMessage, RaftMessage> method(String name, Duration timeout) {
    return Method.of("raft." + name, Method.Access.NODE, RaftMessage.parser(), RaftMessage.parser())
        .withTimeout(timeout);
  }
}
