package dev.quarry.mr.shuffle;

import com.google.common.net.HostAndPort;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Endpoint;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.Reply;
import dev.quarry.mr.proto.Assignment;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.FetchReply;
import dev.quarry.mr.proto.FetchRequest;
import dev.quarry.mr.proto.MapOutput;
import dev.quarry.mr.proto.MapOutputs;
import dev.quarry.mr.proto.MapOutputsRequest;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.sort.Run;
import dev.quarry.mr.sort.RunFile;
import dev.quarry.mr.task.Site.MapRun;
import io.netty.buffer.ByteBuf;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gathers a reducer's runs as the maps finish. Runs on this host are read where they lie. Others
 * are copied, a batch per worker at a time, into one scratch file. A run that cannot be had is
 * reported to the master, which runs its map again.
 */
public final class Fetcher implements Closeable {
  private static final int RUNS_PER_REQUEST = 256;
  private static final int TRIES = 2;

  private final Assignment assignment;
  private final AttemptId reducer;
  private final Masters masters;
  private final Runnable progress;
  private final Path copies;
  private final FileChannel copiesChannel;
  private final Map<Integer, MapRun> gathered = new TreeMap<>();
  private final MapOutputsRequest.Builder request;

  public Fetcher(Assignment assignment, Masters masters, Path scratchFolder, Runnable progress)
      throws IOException {
    this.assignment = assignment;
    this.reducer = assignment.getTask().getAttempt();
    this.masters = masters;
    this.progress = progress;
    this.request = MapOutputsRequest.newBuilder().setReducer(reducer);
    this.copies = scratchFolder.resolve("fetched");
    this.copiesChannel =
        FileChannel.open(copies, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  /** Returns a run from each map, in the maps' order. */
  public List<MapRun> gather() throws IOException {
    while (gathered.size() < assignment.getTask().getPlan().getMaps()) {
      Map<String, List<MapOutput>> byWorker = new HashMap<>();
      for (MapOutput output : askForNews()) {
        if (isNeeded(output) && !findOnThisHost(output)) {
          byWorker.computeIfAbsent(output.getAddress(), none -> new ArrayList<>()).add(output);
        }
      }
      // In a random order, so that the reducers do not all descend on one worker.
      List<List<MapOutput>> batches = new ArrayList<>(byWorker.values());
      Collections.shuffle(batches);
      for (List<MapOutput> outputs : batches) {
        copyFromOneWorker(outputs);
      }
    }
    return List.copyOf(gathered.values());
  }

  @Override
  public void close() throws IOException {
    copiesChannel.close();
  }

  private List<MapOutput> askForNews() {
    MapOutputs news = masters.call(JobProtocol.Tasks.MAP_OUTPUTS, request.build());
    request.setCursor(news.getCursor()).clearLost();
    progress.run();
    return news.getOutputsList();
  }

  /** A newer output replaces one that differs from it, or that lies with a worker since lost. */
  private boolean isNeeded(MapOutput output) {
    int map = output.getAttempt().getTask();
    MapRun held = gathered.get(map);
    boolean stillGood =
        held != null
            && held.source().getDigest() == output.getDigest()
            && held.run().file().equals(copies);
    if (!stillGood) {
      gathered.remove(map);
    }
    return !stillGood;
  }

  private boolean findOnThisHost(MapOutput output) {
    String here = assignment.getWorker().getNode().getAddress();
    if (!assignment.getDirectShuffle() || !hostOf(here).equals(hostOf(output.getAddress()))) {
      return false;
    }
    try {
      Path file = new TaskFiles(Path.of(output.getFolder())).mapOutput(output.getAttempt());
      keep(output, RunFile.locate(file, reducer.getTask()));
      return true;
    } catch (IOException e) {
      return false; // Its worker may run under another account, and can still serve it.
    }
  }

  private void copyFromOneWorker(List<MapOutput> outputs) throws IOException {
    for (int done = 0, failures = 0; done < outputs.size(); ) {
      List<MapOutput> rest = outputs.subList(done, outputs.size());
      try {
        done += copy(rest.subList(0, Math.min(rest.size(), RUNS_PER_REQUEST)));
        failures = 0;
      } catch (QuarryException e) {
        if (++failures == TRIES) {
          List<MapOutput> lost = e.code().isTransient() ? rest : rest.subList(0, 1);
          request.addAllLost(lost);
          done += lost.size();
          failures = 0;
        }
      }
    }
  }

  /** Copies the first run and perhaps more, and returns how many. */
  private int copy(List<MapOutput> outputs) throws IOException {
    Endpoint worker = masters.transport().endpoint(outputs.get(0).getAddress(), "shuffle");
    FetchRequest.Builder fetch =
        FetchRequest.newBuilder().setJob(reducer.getJob()).setPartition(reducer.getTask());
    outputs.forEach(output -> fetch.addAttempts(output.getAttempt().getNumber()));
    long start = copiesChannel.position();
    List<Long> lengths;
    do {
      try (Reply<FetchReply> reply =
          Futures.await(worker.fetch(JobProtocol.Tasks.FETCH, fetch.build()))) {
        lengths = reply.message().getLengthsList();
        ByteBuf payload = reply.payload();
        while (payload.isReadable()) {
          payload.readBytes(copiesChannel, payload.readableBytes());
        }
      }
      fetch.setOffset(copiesChannel.position() - start);
      progress.run();
    } while (fetch.getOffset() < lengths.get(0));
    for (int i = 0; i < lengths.size(); i++) {
      keep(outputs.get(i), new Run(copies, start, lengths.get(i)));
      start += lengths.get(i);
    }
    return lengths.size();
  }

  private void keep(MapOutput output, Run run) {
    gathered.put(output.getAttempt().getTask(), new MapRun(output, run));
  }

  private static String hostOf(String address) {
    return HostAndPort.fromString(address).getHost();
  }
}
