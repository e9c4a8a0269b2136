package dev.quarry.common.security;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Claims;
import java.util.Base64;
import java.util.List;

/** A credential: public claims, and a secret that the cluster's key derives from them. */
public record Token(ByteString claims, ByteString secret) {
  /** Reads what {@link #encode} wrote. */
  public static Token decode(String text) {
    List<String> parts = Splitter.on('.').splitToList(text.strip());
    try {
      checkArgument(parts.size() == 2);
      return new Token(fromBase64(parts.get(0)), fromBase64(parts.get(1)));
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  /** The token as text that is safe in a URL or a header. It holds the secret. */
  public String encode() {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    return base64.encodeToString(claims.toByteArray())
        + "."
        + base64.encodeToString(secret.toByteArray());
  }

  /** Who the token says its bearer is. Only {@link ClusterKey} can tell whether that is true. */
  public Identity identity() {
    try {
      return new Identity(Claims.parseFrom(claims));
    } catch (InvalidProtocolBufferException e) {
      throw malformed();
    }
  }

  @Override
  public String toString() {
    return "a token";
  }

  private static ByteString fromBase64(String text) {
    return ByteString.copyFrom(Base64.getUrlDecoder().decode(text));
  }

  private static QuarryException malformed() {
    return new QuarryException(ErrorCode.UNAUTHENTICATED, "the token is malformed");
  }
}
