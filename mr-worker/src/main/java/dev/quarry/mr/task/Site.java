package dev.quarry.mr.task;

import dev.quarry.mr.Storage;
import dev.quarry.mr.proto.MapOutput;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.sort.Memory;
import dev.quarry.mr.sort.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a task needs from the place where it runs. */
public interface Site {
  /** Loads the job's classes. */
  ClassLoader classLoader() throws IOException;

  Storage storage();

  Memory memory();

  /** An empty folder that is deleted after the attempt. */
  Path scratchFolder();

  /** Where a map leaves its sorted output. */
  Path mapOutputFile();

  /** Hands the scheduler a page of splits ahead of the result. */
  void addSplits(SplitPage page);

  /** Returns a reducer's input once all maps have finished. */
  List<MapRun> gatherMapOutputs(Runnable progress) throws IOException;

  /** One map's output for one reducer, in a local file. */
  record MapRun(MapOutput source, Run run) {}
}
