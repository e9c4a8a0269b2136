package dev.quarry.lock.server;

import com.google.protobuf.ByteString;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Identity;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Transaction;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.proto.Notice;
import dev.quarry.lock.server.proto.StoredContent;
import dev.quarry.lock.wire.LockPaths;

/** Changes the rows of the tree, and tells the journal. It keeps nothing in memory. */
final class Tree {
  private final Journal journal;

  Tree(Journal journal) {
    this.journal = journal;
  }

  /** Creates a file that does not exist, and its folders. Returns its generation. */
  long createFile(
      Transaction transaction, Identity caller, String path, ByteString content, long session) {
    prepareParent(transaction, caller, path);
    if (session != 0) {
      transaction.put(
          Tables.EPHEMERAL_FILES, Key.of(session).plus(path), Nothing.getDefaultInstance());
    }
    Metadata.Builder file =
        Metadata.newBuilder().setAcl(Permission.privateTo(caller)).setSession(session);
    return putFile(transaction, path, file, content, Notice.Kind.CREATED);
  }

  long replaceFile(Transaction transaction, String path, Metadata file, ByteString content) {
    return putFile(transaction, path, file.toBuilder(), content, Notice.Kind.WRITTEN);
  }

  /** The folder at the path, made along with those above it if need be. */
  Metadata mkdirs(Transaction transaction, Identity caller, String path) {
    Metadata folder = Entries.find(transaction, caller, path);
    if (folder == null) {
      prepareParent(transaction, caller, path);
      folder =
          put(
              transaction,
              path,
              Metadata.newBuilder().setFolder(true).setAcl(Permission.privateTo(caller)),
              Notice.Kind.CREATED);
    }
    Entries.checkFolder(path, folder);
    return folder;
  }

  void delete(Transaction transaction, String path, Metadata entry) {
    transaction.delete(Tables.ENTRIES, Entries.key(path));
    transaction.delete(Tables.CONTENTS, Key.of(path));
    if (entry.getSession() != 0) {
      transaction.delete(Tables.EPHEMERAL_FILES, Key.of(entry.getSession()).plus(path));
    }
    journal.record(transaction, Notice.Kind.DELETED, path);
  }

  private void prepareParent(Transaction transaction, Identity caller, String path) {
    String parent = LockPaths.parent(path);
    Permission.WRITE.check(caller, parent, mkdirs(transaction, caller, parent));
  }

  private long putFile(
      Transaction transaction,
      String path,
      Metadata.Builder file,
      ByteString content,
      Notice.Kind kind) {
    transaction.put(
        Tables.CONTENTS, Key.of(path), StoredContent.newBuilder().setContent(content).build());
    return put(transaction, path, file.setSize(content.size()), kind).getGeneration();
  }

  private Metadata put(
      Transaction transaction, String path, Metadata.Builder entry, Notice.Kind kind) {
    Metadata stamped =
        entry
            .setGeneration(journal.record(transaction, kind, path))
            .setModifiedMillis(transaction.now())
            .build();
    transaction.put(Tables.ENTRIES, Entries.key(path), stamped);
    return stamped;
  }
}
