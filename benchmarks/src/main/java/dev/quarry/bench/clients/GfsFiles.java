package dev.quarry.bench.clients;

import com.google.common.collect.Iterables;
import com.google.common.io.ByteStreams;
import dev.quarry.bench.driver.FileClient;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsInputStream;
import dev.quarry.gfs.GfsOutputStream;
import java.io.IOException;

/** Quarry's file system, for the workloads. */
public record GfsFiles(Gfs gfs) implements FileClient {
  @Override
  public Sink create(String path) {
    GfsOutputStream out = gfs.create(path);
    return new Sink() {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void sync() throws IOException {
        out.sync();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public Source open(String path) {
    GfsInputStream in = gfs.open(path);
    return new Source() {
      @Override
      public void readNext(byte[] buffer) throws IOException {
        ByteStreams.readFully(in, buffer);
      }

      @Override
      public void readAt(long offset, byte[] buffer) throws IOException {
        in.readFully(offset, buffer, 0, buffer.length);
      }

      @Override
      public void close() {
        in.close();
      }
    };
  }

  @Override
  public long length(String path) {
    return gfs.stat(path).length();
  }

  @Override
  public int countEntries(String folder) {
    return Iterables.size(gfs.list(folder));
  }

  @Override
  public void mkdirs(String path) {
    gfs.mkdirs(path);
  }

  @Override
  public void rename(String source, String target) {
    gfs.rename(source, target);
  }

  @Override
  public void delete(String path) {
    gfs.delete(path, true);
  }
}
