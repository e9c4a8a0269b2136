package dev.quarry.mr.format;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.Split;
import java.nio.ByteBuffer;
import java.util.List;

/** The records of a file that start from {@code start} up to, not including, {@code end}. */
record FileRange(String path, long fileId, long fileLength, long start, long end) {
  private static final int NUMBERS = 4 * Long.BYTES;

  static FileRange of(Split split) {
    ByteBuffer detail = ByteBuffer.wrap(split.detail().toArray());
    String path = split.detail().slice(NUMBERS, detail.capacity()).toString();
    return new FileRange(
        path, detail.getLong(), detail.getLong(), detail.getLong(), detail.getLong());
  }

  Split toSplit(List<NodeInfo> nodes) {
    BytesBuilder detail = new BytesBuilder();
    detail.appendLong(fileId).appendLong(fileLength).appendLong(start).appendLong(end);
    detail.append(Bytes.of(path));
    return new Split(path + " from offset " + start, end - start, nodes, detail.view().copy());
  }
}
