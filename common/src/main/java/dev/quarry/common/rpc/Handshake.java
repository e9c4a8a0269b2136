package dev.quarry.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Envelope;
import dev.quarry.common.proto.Greeting;
import dev.quarry.common.security.Token;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;

/**
 * Proves to each end that the other knows a token's secret, without sending it.
 *
 * <ol>
 *   <li>The client sends its claims and a nonce.
 *   <li>The server derives the secret from the claims, and sends a nonce and its proof.
 *   <li>The client sends its proof, and its first requests right behind.
 * </ol>
 *
 * <p>Proofs cover the server's port. So another account that takes over the port of a stopped node
 * learns nothing, and cannot relay the handshake to a node that is running.
 */
record Handshake(Token token, int port, ByteString clientNonce, ByteString serverNonce) {
  static final int PROTOCOL = 1;
  static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final SecureRandom RANDOM = new SecureRandom();

  enum Side {
    CLIENT,
    SERVER
  }

  static ByteString nonce() {
    byte[] nonce = new byte[16];
    RANDOM.nextBytes(nonce);
    return ByteString.copyFrom(nonce);
  }

  static void send(Channel channel, Greeting.Builder greeting) {
    Greeting message = greeting.setProtocol(PROTOCOL).build();
    Frame.send(channel, Envelope.getDefaultInstance(), message, Unpooled.EMPTY_BUFFER);
  }

  static Greeting read(Frame frame) {
    Greeting greeting = frame.message(Greeting.parser());
    if (greeting.getProtocol() != PROTOCOL) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED,
          "protocols " + greeting.getProtocol() + " and " + PROTOCOL + " do not work together");
    }
    return greeting;
  }

  ByteString proof(Side side) {
    return ByteString.copyFrom(
        Hashing.hmacSha256(token.secret().toByteArray())
            .newHasher()
            .putString(side.name(), UTF_8)
            .putInt(port)
            .putInt(clientNonce.size())
            .putBytes(clientNonce.toByteArray())
            .putBytes(serverNonce.toByteArray())
            .hash()
            .asBytes());
  }

  void check(Side side, Greeting greeting) {
    if (!MessageDigest.isEqual(proof(side).toByteArray(), greeting.getProof().toByteArray())) {
      throw new QuarryException(
          ErrorCode.UNAUTHENTICATED, "the token does not belong to the cluster on port " + port);
    }
  }
}
