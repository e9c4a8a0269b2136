package dev.quarry.mr.storage;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsInputStream;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.OutputFolder;
import dev.quarry.mr.Storage;
import java.io.InputStream;
import java.util.List;

/** The storage of jobs that run on a cluster. */
public record GfsStorage(Gfs gfs) implements Storage {
  @Override
  public List<FileStatus> glob(String pattern) {
    return gfs.glob(pattern);
  }

  @Override
  public Iterable<FileStatus> list(String folder) {
    return gfs.list(folder);
  }

  @Override
  public List<FileExtent> locate(String file) {
    return gfs.locate(file);
  }

  @Override
  public InputStream open(String file, long id, long offset) {
    GfsInputStream in = gfs.open(file);
    if (gfs.stat(file).id() != id) {
      in.close();
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED, file + " was replaced while the job ran");
    }
    in.seek(offset);
    return in;
  }

  @Override
  public OutputFolder outputFolder(String path, JobContext context) {
    return new GfsOutputFolder(gfs, GfsPaths.normalize(path), context);
  }
}
