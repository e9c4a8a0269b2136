package dev.quarry.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.RateLimiter;
import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.LocatedChunk;
import dev.quarry.gfs.proto.PathRequest;
import dev.quarry.gfs.wire.MasterProtocol;
import dev.quarry.it.harness.Command;
import dev.quarry.it.harness.TestCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordAppendTest {
  private static final int WRITERS = 16;
  private static final String PADDING = "x".repeat(700);

  @Test
  void eachRecordLandsOnceAndInOrderWhileServersAreKilled() throws Exception {
    try (TestCluster cluster = Fixtures.startSmall(3, 4)) {
      Masters masters = cluster.connect();
      Gfs gfs = new Gfs(masters);
      gfs.write("/log", new byte[0]);
      AtomicBoolean stop = new AtomicBoolean();
      ExecutorService feeders = Executors.newCachedThreadPool();
      List<Future<Integer>> counts = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        int writer = i;
        counts.add(feeders.submit(() -> feed(cluster.spawn("fs", "append", "/log"), writer, stop)));
      }
      try {
        Fixtures.eventually().until(() -> linesByWriter(gfs).size() == WRITERS);
        for (int round = 0; round < 3; round++) {
          String replica = tailOf(masters).getNodes(round % 2).getName();
          cluster.kill(
              round == 1 ? new String[] {replica, cluster.leader()} : new String[] {replica});
          long before = gfs.stat("/log").length();
          Fixtures.eventually().until(() -> gfs.stat("/log").length() > before + Fixtures.MB);
          cluster.startNodes();
        }
      } finally {
        stop.set(true);
        feeders.shutdown();
      }
      List<Integer> acknowledged = counts.stream().map(Futures::await).toList();
      Map<Integer, List<Integer>> found = linesByWriter(gfs);
      for (int writer = 0; writer < WRITERS; writer++) {
        assertThat(found.get(writer))
            .isEqualTo(IntStream.range(0, acknowledged.get(writer)).boxed().toList());
      }
    }
  }

  /** Feeds numbered lines at a steady pace. The command's success acknowledges them all. */
  private static int feed(Command command, int writer, AtomicBoolean stop) {
    RateLimiter pace = RateLimiter.create(50);
    int count = 0;
    while (!stop.get() && command.process().isAlive()) {
      pace.acquire();
      command.feed((writer + " " + count++ + " " + PADDING + "\n").getBytes(UTF_8));
    }
    command.await().succeeds();
    return count;
  }

  private static LocatedChunk tailOf(Masters masters) {
    PathRequest log = PathRequest.newBuilder().setPath("/log").build();
    return Fixtures.eventually()
        .until(() -> masters.call(MasterProtocol.STAT, log), EntryInfo::hasTail)
        .getTail();
  }

  private static Map<Integer, List<Integer>> linesByWriter(Gfs gfs) {
    Map<Integer, List<Integer>> numbers = new HashMap<>();
    for (String line : new String(gfs.read("/log"), UTF_8).lines().toList()) {
      List<String> fields = Splitter.on(' ').splitToList(line);
      assertThat(fields).hasSize(3).endsWith(PADDING);
      numbers
          .computeIfAbsent(Integer.valueOf(fields.get(0)), writer -> new ArrayList<>())
          .add(Integer.valueOf(fields.get(1)));
    }
    return numbers;
  }
}
