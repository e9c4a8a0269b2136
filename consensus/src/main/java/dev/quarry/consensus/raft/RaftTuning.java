package dev.quarry.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Quarry departs from Ratis's defaults. */
final class RaftTuning {
  /** Room for the largest batch and its framing. */
  private static final int MAX_ENTRY_BYTES = (4 << 20) + (64 << 10);

  private static final long SOLE_TIMEOUT_MILLIS = 300;
  private static final TimeDuration NEVER = TimeDuration.valueOf(3650, TimeUnit.DAYS);

  private RaftTuning() {}

  static RaftProperties properties(MemberConfig config) {
    RaftProperties properties = new RaftProperties();
    RaftServerConfigKeys.setStorageDir(
        properties, List.of(MemberConfig.logRoot(config.folder()).toFile()));

    tuneElections(properties, config);
    tuneLog(properties);
    tuneCompaction(properties, config);
    // The store recognises retried requests itself.
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(2000));
    return properties;
  }

  private static void tuneElections(RaftProperties properties, MemberConfig config) {
    long timeout = config.alone() ? SOLE_TIMEOUT_MILLIS : config.electionTimeout().toMillis();
    Rpc.setTimeoutMin(properties, millis(timeout));
    Rpc.setTimeoutMax(properties, millis(timeout * 3 / 2));
    // A starting master need not wait, because a pre-vote cannot disturb a working leader.
    Rpc.setFirstElectionTimeoutMin(properties, millis(config.alone() ? 1 : 200));
    Rpc.setFirstElectionTimeoutMax(properties, millis(config.alone() ? 2 : 600));
    // Also the pause after which a leader steps down, in case another has taken over.
    LeaderElection.setLeaderStepDownWaitTime(
        properties, config.alone() ? NEVER : millis(timeout * 2));
    // By default Ratis closes for good after a pause of a minute. A paused master just catches up.
    RaftServerConfigKeys.setCloseThreshold(properties, NEVER);
    RaftServerConfigKeys.setStagingTimeout(properties, millis(30_000));
  }

  private static void tuneLog(RaftProperties properties) {
    // These would add an entry and a sync to each commit.
    Log.setLogMetadataEnabled(properties, false);
    // Saves a follower one thread hand-off. Its entries come one request at a time anyway.
    Log.setAppendEntriesComposeEnabled(properties, false);
    // Between tries of a follower that is down.
    Rpc.setSleepTime(properties, millis(100));
    Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES));
    Log.setWriteBufferSize(properties, SizeInBytes.valueOf(MAX_ENTRY_BYTES + 8));
  }

  private static void tuneCompaction(RaftProperties properties, MemberConfig config) {
    // Ratis then asks after every entry, and the state machine decides.
    Snapshot.setAutoTriggerEnabled(properties, true);
    Snapshot.setAutoTriggerThreshold(properties, 1);
    Snapshot.setTriggerWhenStopEnabled(properties, false);
    Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(1 << 20));
    long segmentBytes = Math.max(config.checkpointBytes() / 4, 16 << 10);
    Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(segmentBytes));
    Log.setPreallocatedSize(properties, SizeInBytes.valueOf(Math.min(segmentBytes, 1 << 20)));
    Log.setSegmentCacheNumMax(properties, 2);
    Log.setSegmentCacheSizeMax(properties, SizeInBytes.valueOf(32 << 20));
    // A dead follower must not hold the log. One that is a little behind still finds its entries.
    Log.setPurgeUptoSnapshotIndex(properties, true);
    Log.setPurgePreservationLogNum(properties, config.alone() ? 0 : config.checkpointBytes() >> 14);
    Log.setPurgeGap(properties, 1);
  }

  private static TimeDuration millis(long millis) {
    return TimeDuration.valueOf(millis, MILLISECONDS);
  }
}
