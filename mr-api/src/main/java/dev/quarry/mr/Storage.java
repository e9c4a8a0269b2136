package dev.quarry.mr;

import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.FileStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The files that a job reads and writes. Formats use only this, wherever the job runs. */
public interface Storage {
  /** What matches a shell-style pattern. A name that exists literally is not a pattern. */
  List<FileStatus> glob(String pattern);

  /** A folder's entries, in the order of their names. */
  Iterable<FileStatus> list(String folder);

  /** A file's stretches from first to last, with the nodes that hold them. */
  List<FileExtent> locate(String file);

  /** Reads from an offset on. Fails if the path no longer names the file with this id. */
  InputStream open(String file, long id, long offset) throws IOException;

  /** The folder in which the job publishes its parts. */
  OutputFolder outputFolder(String path, JobContext context);
}
