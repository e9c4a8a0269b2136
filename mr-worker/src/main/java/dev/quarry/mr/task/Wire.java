package dev.quarry.mr.task;

import com.google.protobuf.ByteString;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.Split;
import dev.quarry.mr.proto.SplitSpec;

/** Converts between the API's types and the protocol's. */
final class Wire {
  private Wire() {}

  static Bytes bytes(ByteString bytes) {
    return Bytes.of(bytes.toByteArray());
  }

  static ByteString bytes(Bytes bytes) {
    return ByteString.copyFrom(bytes.array(), bytes.offset(), bytes.length());
  }

  static Split split(SplitSpec split) {
    return new Split(
        split.getName(), split.getBytes(), split.getNodesList(), bytes(split.getDetail()));
  }

  static SplitSpec split(Split split) {
    return SplitSpec.newBuilder()
        .setName(split.name())
        .setBytes(split.bytes())
        .addAllNodes(split.nodes())
        .setDetail(bytes(split.detail()))
        .build();
  }
}
