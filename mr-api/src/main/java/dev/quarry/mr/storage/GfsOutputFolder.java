package dev.quarry.mr.storage;

import com.google.common.base.Strings;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.Batch;
import dev.quarry.gfs.CreateOptions;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsOutputStream;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.IfExists;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.OutputFolder;
import java.io.IOException;
import java.util.List;

/**
 * Stages a job's output in a hidden folder beside its destination. Each attempt writes a file of
 * its own there. The commit gathers the winners' in a subfolder and renames that, in the same batch
 * leaving a mark by which a repeated commit knows that it is done.
 */
final class GfsOutputFolder implements OutputFolder {
  private static final String SUCCESS = "/_SUCCESS";
  private static final int PARTS_PER_BATCH = GfsLimits.BATCH_EDITS - 10;

  private final Gfs gfs;
  private final String path;
  private final JobContext context;
  private final String staging;

  GfsOutputFolder(Gfs gfs, String path, JobContext context) {
    this.gfs = gfs;
    this.path = path;
    this.context = context;
    this.staging = GfsPaths.child(GfsPaths.parent(path), ".quarry-job-" + context.jobNumber());
  }

  @Override
  public boolean check() {
    if (path.equals(GfsPaths.ROOT)) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "the output cannot be the root folder");
    }
    if (context.ifExists() != IfExists.REPLACE && gfs.find(path).isPresent()) {
      if (context.ifExists() == IfExists.SKIP) {
        return false;
      }
      throw new QuarryException(
          ErrorCode.ALREADY_EXISTS,
          "the output " + path + " already exists; remove it, or use --if-exists replace");
    }
    return true;
  }

  @Override
  public void prepare() {
    try {
      gfs.write(staging + SUCCESS, new byte[0]);
    } catch (QuarryException e) {
      if (e.code() != ErrorCode.ALREADY_EXISTS) {
        throw e.during("cannot create the output " + path);
      }
    }
  }

  @Override
  public Part createPart() {
    String name = "attempt-" + context.attempt();
    CreateOptions options = CreateOptions.DEFAULTS.withReplication(context.replicas().orElse(0));
    GfsOutputStream out = gfs.create(GfsPaths.child(staging, name), options);
    return new Part() {
      @Override
      public void write(byte[] array, int offset, int length) throws IOException {
        out.write(array, offset, length);
      }

      @Override
      public Bytes finish() throws IOException {
        out.close();
        return Bytes.of(name);
      }

      @Override
      public void close() {
        out.abort();
      }
    };
  }

  @Override
  public void commit(List<Bytes> receipts) {
    String published = staging + "/published";
    if (gfs.find(published).isPresent()) {
      return;
    }
    String parts = staging + "/parts";
    int gathered = gfs.find(parts).map(folder -> (int) folder.entries()).orElse(0);
    Batch batch = gfs.batch().requireExists(staging).mkdirs(parts);
    for (int part = gathered; part < receipts.size(); part++) {
      String number = Strings.padStart(Integer.toString(part), 5, '0');
      batch.rename(staging + "/" + receipts.get(part), parts + "/part-" + number);
      if ((part + 1) % PARTS_PER_BATCH == 0) {
        batch.commit();
        batch = gfs.batch();
      }
    }
    batch
        .rename(staging + SUCCESS, parts + SUCCESS)
        .rename(parts, path, context.ifExists() == IfExists.REPLACE)
        .mkdirs(published)
        .commit();
  }

  @Override
  public void cleanUp() {
    gfs.batch().deleteIfExists(staging).commit();
  }
}
