package dev.quarry.lock;

import com.google.protobuf.ByteString;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.lock.proto.AclRequest;
import dev.quarry.lock.proto.DeleteRequest;
import dev.quarry.lock.proto.ListReply;
import dev.quarry.lock.proto.ListRequest;
import dev.quarry.lock.proto.PathRequest;
import dev.quarry.lock.proto.ReadRequest;
import dev.quarry.lock.proto.Status;
import dev.quarry.lock.proto.WriteRequest;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockPaths;
import dev.quarry.lock.wire.LockProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The lock service: a tree of small files, each of which is also a lock. Files need no session;
 * locks, watches, ephemeral files and the cache do.
 *
 * <p>Thread-safe. Every operation is linearizable, rides through a fail-over and takes effect once.
 * Failures are {@link QuarryException}s.
 */
public final class LockClient implements AutoCloseable {
  final Masters masters;
  final ScheduledExecutorService timer = Threads.timer("lock-leases");
  final Executor callbacks = Threads.pool("lock-callbacks", 1);

  private final boolean ownsMasters;
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();

  /** Borrows the connections, which stay open after {@link #close}. */
  public LockClient(Masters masters) {
    this(masters, false);
  }

  private LockClient(Masters masters, boolean ownsMasters) {
    this.masters = masters;
    this.ownsMasters = ownsMasters;
  }

  public static LockClient connect(Profile profile) {
    return new LockClient(Masters.connect(profile), true);
  }

  public Session openSession() {
    return openSession(SessionOptions.DEFAULTS);
  }

  /** Sessions share the client's connections and threads, so each costs little. */
  public Session openSession(SessionOptions options) {
    Session session = Session.open(this, options);
    sessions.add(session);
    session.whenEnded(() -> sessions.remove(session));
    return session;
  }

  /** The file as the master has it now, or nothing if there is none. */
  public Optional<Contents> read(String path) {
    return Contents.of(
        masters.call(
            LockProtocol.READ,
            ReadRequest.newBuilder().setPath(LockPaths.normalize(path)).build()));
  }

  /** Creates or replaces a file, makes its folders, and returns its new generation. */
  public long write(String path, byte[] content) {
    return write(path, content, Condition.ALWAYS);
  }

  public long write(String path, byte[] content, Condition condition) {
    return write(path, content, condition, 0);
  }

  long write(String path, byte[] content, Condition condition, long session) {
    WriteRequest request =
        WriteRequest.newBuilder()
            .setPath(LockPaths.normalize(path))
            .setContent(ByteString.copyFrom(content))
            .setPreconditions(condition.message)
            .setSession(session)
            .build();
    LockLimits.checkContent(request.getContent());
    return masters.call(LockProtocol.WRITE, request).getGeneration();
  }

  /**
   * Writes only if the file is at this generation, or absent for 0. Returns the new one if it did.
   */
  public OptionalLong compareAndSet(String path, long generation, byte[] content) {
    try {
      return OptionalLong.of(write(path, content, Condition.generation(generation)));
    } catch (QuarryException e) {
      if (e.code() == ErrorCode.PRECONDITION_FAILED || e.code() == ErrorCode.ALREADY_EXISTS) {
        return OptionalLong.empty();
      }
      throw e;
    }
  }

  /** Deletes a file or an empty folder, unless its lock is in use. */
  public void delete(String path) {
    delete(path, Condition.ALWAYS);
  }

  public void delete(String path, Condition condition) {
    masters.call(
        LockProtocol.DELETE,
        DeleteRequest.newBuilder()
            .setPath(LockPaths.normalize(path))
            .setPreconditions(condition.message)
            .build());
  }

  public void mkdirs(String path) {
    masters.call(LockProtocol.MKDIRS, about(path));
  }

  public Entry stat(String path) {
    return Entry.of(masters.call(LockProtocol.STAT, about(path)));
  }

  /** A folder's entries by name. A long list is read in pages, and so not at one instant. */
  public List<Entry> list(String folder) {
    List<Entry> entries = new ArrayList<>();
    ListRequest.Builder request = ListRequest.newBuilder().setPath(LockPaths.normalize(folder));
    ListReply page;
    do {
      page = masters.call(LockProtocol.LIST, request.build());
      for (Status status : page.getEntriesList()) {
        entries.add(Entry.of(status));
        request.setAfter(LockPaths.name(status.getPath()));
      }
    } while (page.getMore());
    return entries;
  }

  /** Sets the read and write bits, such as {@code 0660}, and the group unless that is empty. */
  public void setAccess(String path, int mode, String group) {
    masters.call(
        LockProtocol.SET_ACL,
        AclRequest.newBuilder()
            .setPath(LockPaths.normalize(path))
            .setMode(mode)
            .setGroup(group)
            .build());
  }

  /** Whether the grant that gave this sequencer still stands. Once false, it stays false. */
  public boolean isHeld(Sequencer sequencer) {
    return masters.call(LockProtocol.CHECK, sequencer.toFence()).getHeld();
  }

  /** Closes the sessions that are still open. */
  @Override
  public void close() {
    List<CompletableFuture<Nothing>> closing =
        List.copyOf(sessions).stream().map(Session::startClosing).toList();
    try {
      Futures.awaitEnd(Futures.all(closing), Session.CLOSE_PATIENCE);
    } finally {
      timer.shutdownNow();
      if (ownsMasters) {
        masters.close();
      }
    }
  }

  private static PathRequest about(String path) {
    return PathRequest.newBuilder().setPath(LockPaths.normalize(path)).build();
  }
}
