package dev.quarry.mr.child;

import dev.quarry.common.rpc.Masters;
import dev.quarry.mr.Storage;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.shuffle.Fetcher;
import dev.quarry.mr.shuffle.TaskFiles;
import dev.quarry.mr.sort.Memory;
import dev.quarry.mr.storage.GfsStorage;
import dev.quarry.mr.task.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The surroundings of a task on a worker. */
record ClusterSite(Assignment assignment, ClusterAccess cluster, Memory memory) implements Site {
  @Override
  public ClassLoader classLoader() throws IOException {
    return cluster.classLoader(assignment);
  }

  @Override
  public Storage storage() {
    return new GfsStorage(cluster.connect(assignment).gfs());
  }

  @Override
  public Path scratchFolder() {
    return files().scratch(assignment.getTask().getAttempt());
  }

  @Override
  public Path mapOutputFile() {
    return files().mapOutput(assignment.getTask().getAttempt());
  }

  @Override
  public void addSplits(SplitPage page) {
    cluster.connect(assignment).masters().call(JobProtocol.Tasks.ADD_SPLITS, page);
  }

  @Override
  public List<Site.MapRun> gatherMapOutputs(Runnable progress) throws IOException {
    Masters masters = cluster.connect(assignment).masters();
    try (Fetcher fetcher = new Fetcher(assignment, masters, scratchFolder(), progress)) {
      return fetcher.gather();
    }
  }

  private TaskFiles files() {
    return new TaskFiles(Path.of(assignment.getWorker().getFolder()));
  }
}
