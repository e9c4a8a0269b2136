package dev.quarry.mr.format;

import dev.quarry.common.proto.NodeInfo;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.FileStatus;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.OutputFolder;
import dev.quarry.mr.Storage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A storage with one file in memory, whose chunk {@code n} lies on the node named {@code n}. */
record OneFile(byte[] content, int chunkSize) implements Storage {
  JobContext context() {
    return (JobContext)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {JobContext.class},
            (proxy, method, arguments) -> this);
  }

  @Override
  public List<FileStatus> glob(String path) {
    return List.of(
        new FileStatus(path, 1, false, content.length, 0, "", "", 0, Instant.EPOCH, 1, 0, 0));
  }

  @Override
  public List<FileExtent> locate(String file) {
    List<FileExtent> extents = new ArrayList<>();
    for (int offset = 0; offset < content.length; offset += chunkSize) {
      NodeInfo node = NodeInfo.newBuilder().setName("" + extents.size()).build();
      int length = Math.min(chunkSize, content.length - offset);
      extents.add(new FileExtent(offset, length, 1, List.of(node), List.of(), 1));
    }
    return extents;
  }

  @Override
  public InputStream open(String file, long id, long offset) {
    return new ByteArrayInputStream(content, (int) offset, content.length);
  }

  @Override
  public Iterable<FileStatus> list(String folder) {
    throw new UnsupportedOperationException();
  }

  @Override
  public OutputFolder outputFolder(String path, JobContext context) {
    throw new UnsupportedOperationException();
  }
}
