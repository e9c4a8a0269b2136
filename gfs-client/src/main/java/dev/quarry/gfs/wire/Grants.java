package dev.quarry.gfs.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.gfs.proto.Grant;

/** Signs and checks grants. A signed grant is the signature followed by the {@link Grant}. */
public record Grants(ClusterKey key) {
  private static final String PURPOSE = "chunk grant";
  private static final int SIGNATURE_BYTES = 32;

  public ByteString sign(Grant grant) {
    byte[] bytes = grant.toByteArray();
    return key.sign(PURPOSE, bytes).concat(UnsafeByteOperations.unsafeWrap(bytes));
  }

  /** What a grant says, if the master signed it, whether or not it has expired. */
  public Grant authentic(ByteString signed) {
    int split = Math.min(SIGNATURE_BYTES, signed.size());
    byte[] bytes = signed.substring(split).toByteArray();
    if (!key.verifies(PURPOSE, bytes, signed.substring(0, split))) {
      throw new QuarryException(ErrorCode.PERMISSION_DENIED, "the master did not grant this");
    }
    try {
      return Grant.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw QuarryException.from(e);
    }
  }

  /** What a grant says, if the master signed it and it still holds. */
  public Grant current(ByteString signed) {
    Grant grant = authentic(signed);
    if (grant.getExpiresMillis() < System.currentTimeMillis()) {
      throw new QuarryException(ErrorCode.LEASE_EXPIRED, "the grant for the chunk has expired");
    }
    return grant;
  }
}
