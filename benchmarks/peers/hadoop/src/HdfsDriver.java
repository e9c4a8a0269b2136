import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.FileClient;
import dev.quarry.bench.driver.FileWorkloads;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/** Runs a file-system workload on HDFS. Unless synced, a sync only reaches the servers' memory. */
public record HdfsDriver(FileSystem files, boolean synced) implements FileClient {
  public static void main(String[] args) {
    Configuration conf = new HdfsConfiguration();
    if (!args[0].equals("write")) {
      // Each sync and each file allocates a whole packet, so only long writes want large ones.
      conf.setInt("dfs.client-write-packet-size", 65536);
    }
    boolean synced = Boolean.parseBoolean(args[1]);
    Driver.exitAfter(
        () -> new FileWorkloads(new HdfsDriver(FileSystem.get(conf), synced)).run(args[0]));
  }

  @Override
  public Sink create(String path) throws IOException {
    FSDataOutputStream out = files.create(new Path(path));
    return new Sink() {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void sync() throws IOException {
        if (synced) {
          out.hsync();
        } else {
          out.hflush();
        }
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public Source open(String path) throws IOException {
    FSDataInputStream in = files.open(new Path(path));
    return new Source() {
      @Override
      public void readNext(byte[] buffer) throws IOException {
        in.readFully(buffer);
      }

      @Override
      public void readAt(long offset, byte[] buffer) throws IOException {
        in.readFully(offset, buffer);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public long length(String path) throws IOException {
    return files.getFileStatus(new Path(path)).getLen();
  }

  @Override
  public int countEntries(String folder) throws IOException {
    return files.listStatus(new Path(folder)).length;
  }

  @Override
  public void mkdirs(String path) throws IOException {
    Driver.check(files.mkdirs(new Path(path)), "mkdirs failed");
  }

  @Override
  public void rename(String source, String target) throws IOException {
    Driver.check(files.rename(new Path(source), new Path(target)), "rename failed");
  }

  @Override
  public void delete(String path) throws IOException {
    Driver.check(files.delete(new Path(path), true), "delete failed");
  }
}
