package dev.quarry.consensus.disk;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.consensus.proto.AppliedPosition;
import dev.quarry.consensus.proto.KeyChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteBatch;

/**
 * The committed rows, in RocksDB. A key's first byte picks its column family.
 *
 * <p>Safe for any thread. Calls fail cleanly once it is closed, where RocksDB itself would crash.
 */
public final class Database implements AutoCloseable {
  /** The version of the rows and of log entries. */
  public static final int VERSION = 1;

  private static final byte[] POSITION_KEY = "applied".getBytes(UTF_8);

  /** How to open a database, and whom to tell when its disk fails. */
  public record Config(List<String> families, long cacheBytes, Consumer<Throwable> onFailure) {}

  private final Config config;
  private final DatabaseOptions options;
  private final RocksDB rocks;
  private final List<ColumnFamilyHandle> handles = new ArrayList<>();
  private final Set<Frozen> frozenViews = ConcurrentHashMap.newKeySet();
  private final ReadWriteLock closing = new ReentrantReadWriteLock();
  private boolean closed;

  public Database(Path folder, Config config) throws IOException {
    this.config = config;
    options = new DatabaseOptions(config.cacheBytes());
    List<ColumnFamilyDescriptor> families =
        Stream.concat(Stream.of("default"), config.families().stream())
            .map(name -> new ColumnFamilyDescriptor(name.getBytes(UTF_8), options.family))
            .toList();
    try {
      rocks = RocksDB.open(options.database, folder.toString(), families, handles);
    } catch (RocksDBException e) {
      options.close();
      throw new IOException("cannot open " + folder + ": " + e.getMessage(), e);
    }
  }

  /** Reads how far the log had been applied to a checkpoint, without changing it. */
  static AppliedPosition positionOf(Path checkpoint) throws IOException {
    try (DatabaseOptions options = new DatabaseOptions(1 << 20);
        Options combined = new Options(options.database, options.family);
        RocksDB rocks = RocksDB.openReadOnly(combined, checkpoint.toString())) {
      byte[] stored = rocks.get(POSITION_KEY);
      if (stored == null) {
        throw new IOException(checkpoint + " does not say how far the log was applied");
      }
      return AppliedPosition.parseFrom(stored);
    } catch (RocksDBException e) {
      throw new IOException("cannot read " + checkpoint + ": " + e.getMessage(), e);
    }
  }

  /** Refuses what a newer release wrote. */
  public static void checkVersion(int version, String what) throws IOException {
    if (version > VERSION) {
      throw new IOException(
          "%s has format %d, and this release reads up to %d; upgrade Quarry"
              .formatted(what, version, VERSION));
    }
  }

  public byte @Nullable [] get(byte[] key) {
    return whileOpen(() -> rocks.get(familyOf(key), key));
  }

  /** Visits the rows from start to before end, of one family, until the visitor returns false. */
  public void scan(byte[] start, byte[] end, BiPredicate<byte[], byte[]> visitor) {
    whileOpen(() -> scan(null, start, end, visitor));
  }

  /** Writes the changes and the position that they bring the database to, in one step. */
  public void apply(List<KeyChange> changes, AppliedPosition position) {
    whileOpen(
        () -> {
          try (WriteBatch batch = new WriteBatch()) {
            for (KeyChange change : changes) {
              byte[] key = change.getKey().toByteArray();
              if (change.hasValue()) {
                batch.put(familyOf(key), key, change.getValue().toByteArray());
              } else {
                batch.delete(familyOf(key), key);
              }
            }
            batch.put(POSITION_KEY, position.toByteArray());
            rocks.write(options.write, batch);
          }
          return null;
        });
  }

  /** Makes a durable copy, mostly of hard links, in a folder that does not exist yet. */
  void checkpoint(Path folder) {
    whileOpen(
        () -> {
          try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
            checkpoint.createCheckpoint(folder.toString());
          }
          return null;
        });
  }

  public Frozen freeze() {
    return requireNonNull(whileOpen(Frozen::new));
  }

  @Override
  public void close() {
    closing.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        frozenViews.forEach(Frozen::close);
        handles.forEach(ColumnFamilyHandle::close);
        rocks.close();
        options.close();
      }
    } finally {
      closing.writeLock().unlock();
    }
  }

  private ColumnFamilyHandle familyOf(byte[] key) {
    return handles.get(1 + key[0]);
  }

  private @Nullable Void scan(
      @Nullable Snapshot snapshot, byte[] start, byte[] end, BiPredicate<byte[], byte[]> visitor)
      throws RocksDBException {
    if (Arrays.compareUnsigned(start, end) >= 0) {
      return null;
    }
    // The bound stops the iterator before the deleted rows of whatever comes next.
    try (Slice bound = new Slice(end);
        ReadOptions read = new ReadOptions().setIterateUpperBound(bound).setSnapshot(snapshot);
        RocksIterator rows = rocks.newIterator(familyOf(start), read)) {
      rows.seek(start);
      while (rows.isValid() && visitor.test(rows.key(), rows.value())) {
        rows.next();
      }
      rows.status();
    }
    return null;
  }

  private <T> @Nullable T whileOpen(NativeCall<T> call) {
    closing.readLock().lock();
    try {
      if (closed) {
        throw new QuarryException(ErrorCode.UNAVAILABLE, "the master's store is closed");
      }
      return call.run();
    } catch (RocksDBException e) {
      config.onFailure().accept(e);
      throw new QuarryException(
          ErrorCode.UNAVAILABLE, "the master's disk failed: " + e.getMessage(), e);
    } finally {
      closing.readLock().unlock();
    }
  }

  private interface NativeCall<T> {
    @Nullable T run() throws RocksDBException;
  }

  /** The rows as they were at one moment. */
  public final class Frozen implements AutoCloseable {
    private final Snapshot snapshot = rocks.getSnapshot();

    private Frozen() {
      frozenViews.add(this);
    }

    public byte @Nullable [] get(byte[] key) {
      return whileFrozen(
          () -> {
            try (ReadOptions read = new ReadOptions().setSnapshot(snapshot)) {
              return rocks.get(familyOf(key), read, key);
            }
          });
    }

    /** As {@link Database#scan}. */
    public void scan(byte[] start, byte[] end, BiPredicate<byte[], byte[]> visitor) {
      whileFrozen(() -> Database.this.scan(snapshot, start, end, visitor));
    }

    @Override
    public void close() {
      closing.readLock().lock();
      try {
        synchronized (this) {
          if (frozenViews.remove(this)) {
            rocks.releaseSnapshot(snapshot);
          }
        }
      } finally {
        closing.readLock().unlock();
      }
    }

    private <T> @Nullable T whileFrozen(NativeCall<T> call) {
      return whileOpen(
          () -> {
            synchronized (this) {
              checkState(frozenViews.contains(this), "The snapshot is closed");
              return call.run();
            }
          });
    }
  }
}
