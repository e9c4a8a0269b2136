package dev.quarry.gfs.chunkserver;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.proto.ReplicaReport;
import dev.quarry.gfs.proto.Space;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a node's replicas, and which of them have changed since the master was last told. */
final class ReplicaStore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicaStore.class);

  private final List<Disk> disks = new ArrayList<>();
  private final List<String> unusableDisks = new ArrayList<>();
  private final ConcurrentMap<Long, Replica> replicas = new ConcurrentHashMap<>();
  private final Set<Long> changed = ConcurrentHashMap.newKeySet();
  private final Runnable onChange;

  /** Opens the disks and seals the replicas that were open. A disk that fails is left out. */
  ReplicaStore(List<Path> folders, String owner, long reserve, Runnable onChange) {
    this.onChange = onChange;
    for (Path folder : folders) {
      try {
        Disk disk = new Disk(folder, owner, reserve);
        disks.add(disk);
        disk.list().forEach(name -> load(new Replica(disk, name, null)));
      } catch (IOException e) {
        LOG.error("The disk at {} cannot be used", folder, e);
        unusableDisks.add(folder.toString());
      }
    }
    if (disks.isEmpty()) {
      throw new QuarryException(ErrorCode.IO_ERROR, "none of " + folders + " can be used");
    }
  }

  @Nullable Replica find(long chunk) {
    return replicas.get(chunk);
  }

  Replica get(long chunk) {
    Replica replica = replicas.get(chunk);
    if (replica == null) {
      throw new QuarryException(ErrorCode.NOT_FOUND, "it has no replica");
    }
    return replica;
  }

  Collection<Replica> all() {
    return replicas.values();
  }

  /** A disk with room for a chunk, drawn by free space so that all fill up together. */
  Disk chooseDisk(long bytes) {
    Disk chosen = null;
    long total = 0;
    for (Disk disk : disks) {
      long free = disk.freeBytes();
      if (free > bytes) {
        total += free;
        chosen = ThreadLocalRandom.current().nextLong(total) < free ? disk : chosen;
      }
    }
    if (chosen == null) {
      throw new QuarryException(ErrorCode.NO_SPACE, "a chunkserver's disks are full");
    }
    return chosen;
  }

  /** Adds an open replica, unless the chunk has been here before. */
  void add(Replica replica) {
    if (replicas.putIfAbsent(replica.name().chunk(), replica) != null) {
      throw new QuarryException(ErrorCode.SEALED, "the chunk exists already");
    }
  }

  /** Adds a finished copy in the place of a stale or damaged replica, if there is one. */
  void replace(Replica copy) {
    Replica old = replicas.put(copy.name().chunk(), copy);
    if (old != null && old.path().equals(copy.path())) {
      old.disk().countUsed(-old.name().length());
    } else if (old != null) {
      old.discard();
    }
    noteChange(copy.name().chunk());
  }

  void seal(Replica replica) throws IOException {
    try {
      replica.seal();
      noteChange(replica.name().chunk());
    } catch (NoSuchFileException e) {
      remove(replica);
      throw e;
    }
  }

  void markDamaged(Replica replica) throws IOException {
    LOG.warn("{} is damaged", replica.path());
    replica.rename(replica.name().length(), ReplicaName.Kind.DAMAGED);
    noteChange(replica.name().chunk());
  }

  void remove(Replica replica) {
    if (replicas.remove(replica.name().chunk(), replica)) {
      replica.discard();
      noteChange(replica.name().chunk());
    }
  }

  /** Deletes a replica, and in any case tells the master that it is gone. */
  void delete(long chunk) {
    Replica replica = replicas.get(chunk);
    if (replica != null) {
      remove(replica);
    }
    noteChange(chunk);
  }

  /** Looks at the disks afresh, and forgets the replicas on those that have failed. */
  Space checkDisks() {
    Space.Builder space = Space.newBuilder().addAllFailedDisks(unusableDisks);
    for (Disk disk : disks) {
      disk.refresh();
      if (disk.hasFailed()) {
        space.addFailedDisks(disk.folder().toString());
        forgetReplicasOn(disk);
      } else {
        space.setUsedBytes(space.getUsedBytes() + disk.usedBytes());
        space.setFreeBytes(space.getFreeBytes() + disk.freeBytes());
      }
    }
    return space.setReplicas(replicas.size()).build();
  }

  void markAllChanged() {
    changed.addAll(replicas.keySet());
  }

  /** The present state of replicas that have changed. Open ones are reported when they seal. */
  List<ReplicaReport> takeChanges(int limit) {
    List<ReplicaReport> reports = new ArrayList<>();
    for (Iterator<Long> chunks = changed.iterator(); chunks.hasNext() && reports.size() < limit; ) {
      long chunk = chunks.next();
      chunks.remove();
      ReplicaReport.Builder report = ReplicaReport.newBuilder().setChunk(chunk);
      Replica replica = replicas.get(chunk);
      if (replica == null) {
        reports.add(report.setState(ReplicaReport.State.GONE).build());
      } else if (replica.open() == null) {
        ReplicaName name = replica.name();
        boolean damaged = name.kind() == ReplicaName.Kind.DAMAGED;
        report.setState(damaged ? ReplicaReport.State.DAMAGED : ReplicaReport.State.GOOD);
        reports.add(report.setLength(name.length()).build());
      }
    }
    return reports;
  }

  @Override
  public void close() throws IOException {
    for (Replica replica : replicas.values()) {
      replica.seal();
    }
    for (Disk disk : disks) {
      disk.close();
    }
  }

  private void forgetReplicasOn(Disk failed) {
    for (Replica replica : replicas.values()) {
      if (replica.disk().equals(failed) && replicas.remove(replica.name().chunk(), replica)) {
        OpenReplica open = replica.open();
        if (open != null) {
          open.stop();
        }
        noteChange(replica.name().chunk());
      }
    }
  }

  private void load(Replica replica) {
    try {
      if (replica.name().kind() == ReplicaName.Kind.COPY) {
        replica.discard();
        return;
      } else if (replica.name().kind() == ReplicaName.Kind.OPEN) {
        replica.recover();
      }
    } catch (IOException e) {
      LOG.error("{} cannot be read, and is left as it is", replica.path(), e);
      return;
    }
    // A crash can leave both a copy and the replica that it was to replace.
    Replica twin = replicas.put(replica.name().chunk(), replica);
    if (twin != null) {
      Comparator<Replica> worth =
          Comparator.<Replica, Boolean>comparing(r -> r.name().kind() != ReplicaName.Kind.DAMAGED)
              .thenComparingLong(r -> r.name().length());
      boolean twinIsBetter = worth.compare(twin, replica) > 0;
      replicas.put(replica.name().chunk(), twinIsBetter ? twin : replica);
      (twinIsBetter ? replica : twin).discard();
    }
  }

  private void noteChange(long chunk) {
    changed.add(chunk);
    onChange.run();
  }
}
