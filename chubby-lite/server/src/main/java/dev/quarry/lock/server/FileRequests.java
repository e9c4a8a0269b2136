package dev.quarry.lock.server;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.lock.proto.Acl;
import dev.quarry.lock.proto.AclRequest;
import dev.quarry.lock.proto.DeleteRequest;
import dev.quarry.lock.proto.Fence;
import dev.quarry.lock.proto.ListReply;
import dev.quarry.lock.proto.ListRequest;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.proto.PathRequest;
import dev.quarry.lock.proto.Preconditions;
import dev.quarry.lock.proto.ReadReply;
import dev.quarry.lock.proto.ReadRequest;
import dev.quarry.lock.proto.Status;
import dev.quarry.lock.proto.WriteReply;
import dev.quarry.lock.proto.WriteRequest;
import dev.quarry.lock.server.proto.StoredContent;
import dev.quarry.lock.wire.LockLimits;
import dev.quarry.lock.wire.LockPaths;
import org.jspecify.annotations.Nullable;

/** Answers the requests about files: checks them, and then reads or changes the tree. */
final class FileRequests {
  private static final int PAGE_ENTRIES = 200;
  private static final int GROUP_BYTES = 256;
  private static final Nothing DONE = Nothing.getDefaultInstance();

  private final Tree tree;
  private final Sessions sessions;
  private final Locks locks;
  private final Caches caches;

  FileRequests(Tree tree, Sessions sessions, Locks locks, Caches caches) {
    this.tree = tree;
    this.sessions = sessions;
    this.locks = locks;
    this.caches = caches;
  }

  ReadReply read(Transaction transaction, Identity caller, ReadRequest request) {
    String path = LockPaths.normalize(request.getPath());
    Metadata file = Entries.find(transaction, caller, path);
    if (file == null) {
      return ReadReply.getDefaultInstance();
    }
    Entries.checkFile(path, file);
    Permission.READ.check(caller, path, file);
    // An ephemeral file is never cached, so the end of a session waits for nobody.
    boolean cacheable =
        request.getCachingSession() != 0
            && file.getSession() == 0
            && caches.admit(
                sessions.require(transaction, caller, request.getCachingSession()), path);
    StoredContent stored = requireNonNull(transaction.get(Tables.CONTENTS, Key.of(path)));
    return ReadReply.newBuilder()
        .setGeneration(file.getGeneration())
        .setContent(stored.getContent())
        .setCacheable(cacheable)
        .build();
  }

  Status stat(Transaction transaction, Identity caller, PathRequest request) {
    String path = LockPaths.normalize(request.getPath());
    return status(transaction, caller, path, Entries.require(transaction, caller, path));
  }

  ListReply list(Transaction transaction, Identity caller, ListRequest request) {
    String path = LockPaths.normalize(request.getPath());
    Metadata folder = Entries.require(transaction, caller, path);
    Entries.checkFolder(path, folder);
    Permission.READ.check(caller, path, folder);
    ListReply.Builder page = ListReply.newBuilder();
    Entries.children(transaction, path, request.getAfter(), PAGE_ENTRIES)
        .forEach((child, entry) -> page.addEntries(status(transaction, caller, child, entry)));
    return page.setMore(page.getEntriesCount() == PAGE_ENTRIES).build();
  }

  WriteReply write(Transaction transaction, Identity caller, WriteRequest request) {
    String path = LockPaths.normalize(request.getPath());
    LockLimits.checkContent(request.getContent());
    Metadata file = Entries.find(transaction, caller, path);
    if (file != null) {
      Entries.checkFile(path, file);
      Permission.WRITE.check(caller, path, file);
    }
    check(transaction, caller, request.getPreconditions(), path, file);
    long generation;
    if (file == null) {
      generation = create(transaction, caller, path, request);
    } else {
      caches.requireUncached(path, file);
      generation = tree.replaceFile(transaction, path, file, request.getContent());
    }
    return WriteReply.newBuilder().setGeneration(generation).build();
  }

  Nothing mkdirs(Transaction transaction, Identity caller, PathRequest request) {
    tree.mkdirs(transaction, caller, LockPaths.normalize(request.getPath()));
    return DONE;
  }

  Nothing delete(Transaction transaction, Identity caller, DeleteRequest request) {
    String path = LockPaths.normalize(request.getPath());
    if (path.equals(LockPaths.ROOT)) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "the root cannot be deleted");
    }
    Metadata entry = Entries.require(transaction, caller, path);
    String parent = LockPaths.parent(path);
    Permission.WRITE.check(caller, parent, Entries.require(transaction, caller, parent));
    Permission.WRITE.check(caller, path, entry);
    check(transaction, caller, request.getPreconditions(), path, entry);
    if (entry.getFolder() && !Entries.children(transaction, path, "", 1).isEmpty()) {
      throw new QuarryException(ErrorCode.NOT_EMPTY, path + " is not empty");
    }
    if (locks.isInUse(transaction, path)) {
      throw new QuarryException(ErrorCode.BUSY, path + " is locked");
    }
    caches.requireUncached(path, entry);
    tree.delete(transaction, path, entry);
    if (entry.getSession() != 0) {
      sessions.get(entry.getSession()).ephemeralFiles.remove(path);
    }
    return DONE;
  }

  Nothing setAcl(Transaction transaction, Identity caller, AclRequest request) {
    String path = LockPaths.normalize(request.getPath());
    LockLimits.check(request.getGroupBytes().size(), GROUP_BYTES, "bytes in a group's name");
    if ((request.getMode() & ~0777) != 0) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "a mode is three octal digits");
    }
    Metadata entry = Entries.require(transaction, caller, path);
    if (!caller.isAdmin() && !caller.name().equals(entry.getAcl().getOwner())) {
      throw new QuarryException(
          ErrorCode.PERMISSION_DENIED, "only its owner may change who can use " + path);
    }
    caches.requireUncached(path, entry);
    Acl.Builder acl = entry.getAcl().toBuilder().setMode(request.getMode() & 0666);
    if (!request.getGroup().isEmpty()) {
      acl.setGroup(request.getGroup());
    }
    transaction.put(Tables.ENTRIES, Entries.key(path), entry.toBuilder().setAcl(acl).build());
    return DONE;
  }

  private long create(Transaction transaction, Identity caller, String path, WriteRequest request) {
    if (request.getSession() == 0) {
      return tree.createFile(transaction, caller, path, request.getContent(), 0);
    }
    LiveSession session = sessions.require(transaction, caller, request.getSession());
    LockLimits.check(
        session.ephemeralFiles.size() + 1,
        LockLimits.EPHEMERAL_FILES_PER_SESSION,
        "ephemeral files in a session");
    long generation = tree.createFile(transaction, caller, path, request.getContent(), session.id);
    session.ephemeralFiles.add(path);
    return generation;
  }

  private void check(
      Transaction transaction,
      Identity caller,
      Preconditions wanted,
      String path,
      @Nullable Metadata entry) {
    Fence fence = wanted.getFence();
    if (wanted.hasFence() && !locks.check(transaction, caller, fence).getHeld()) {
      throw new QuarryException(
          ErrorCode.LEASE_EXPIRED,
          fence.getPath() + " is not held under sequencer " + fence.getSequencer());
    }
    long generation = entry == null ? 0 : entry.getGeneration();
    if (!wanted.hasGeneration() || wanted.getGeneration() == generation) {
      return;
    }
    if (wanted.getGeneration() == 0) {
      throw new QuarryException(ErrorCode.ALREADY_EXISTS, path + " already exists");
    }
    throw new QuarryException(
        ErrorCode.PRECONDITION_FAILED,
        path
            + (entry == null
                ? " does not exist"
                : " is at generation " + generation + ", not " + wanted.getGeneration()));
  }

  private Status status(Transaction transaction, Identity caller, String path, Metadata entry) {
    Status.Builder status = Status.newBuilder().setPath(path).setMetadata(entry);
    if (Permission.READ.isGranted(caller, entry.getAcl())) {
      locks.describe(transaction, path, status);
    }
    return status.build();
  }
}
