package dev.quarry.common.security;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** The secret that all nodes of a cluster share, and that no client has. */
public final class ClusterKey {
  private static final int BYTES = 32;

  private final byte[] key;
  private final HashFunction mac;

  public ClusterKey(byte[] key) {
    checkArgument(key.length == BYTES, "a cluster key has %s bytes", BYTES);
    this.key = key.clone();
    this.mac = Hashing.hmacSha256(key);
  }

  public static ClusterKey generate() {
    byte[] key = new byte[BYTES];
    new SecureRandom().nextBytes(key);
    return new ClusterKey(key);
  }

  public byte[] bytes() {
    return key.clone();
  }

  public Token issue(Identity identity) {
    return tokenFor(identity.claims().toByteString());
  }

  /** The one valid token with these claims. */
  public Token tokenFor(ByteString claims) {
    return new Token(claims, sign("token", claims.toByteArray()));
  }

  /** Signs a message. The purpose keeps a signature from being used for anything else. */
  public ByteString sign(String purpose, byte[] message) {
    return ByteString.copyFrom(
        mac.newHasher().putString(purpose + '\0', UTF_8).putBytes(message).hash().asBytes());
  }

  public boolean verifies(String purpose, byte[] message, ByteString signature) {
    return MessageDigest.isEqual(sign(purpose, message).toByteArray(), signature.toByteArray());
  }
}
