package dev.quarry.gfs;

import dev.quarry.common.Futures;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.Edit;
import dev.quarry.gfs.proto.EditRequest;
import dev.quarry.gfs.proto.Quota;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.gfs.wire.MasterProtocol;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/**
 * Changes to the namespace that take effect in order, and together or not at all. A batch has at
 * most {@value GfsLimits#BATCH_EDITS} of them.
 */
public final class Batch {
  private final Masters masters;
  private final EditRequest.Builder request = EditRequest.newBuilder();

  Batch(Masters masters) {
    this.masters = masters;
  }

  /** Fails the batch unless the path exists. */
  public Batch requireExists(String path) {
    return requireId(path, 0);
  }

  /** Fails the batch unless the path is still the file or folder with this id. */
  public Batch requireId(String path, long id) {
    return add(edit(path).setRequire(Edit.Require.newBuilder().setExists(true).setId(id)));
  }

  /** Fails the batch if the path exists. */
  public Batch requireAbsent(String path) {
    return add(edit(path).setRequire(Edit.Require.getDefaultInstance()));
  }

  /** Creates a folder and its parents, where they are missing. */
  public Batch mkdirs(String path) {
    return add(edit(path).setMkdirs(Edit.Mkdirs.getDefaultInstance()));
  }

  /** Moves a file or a tree. The target must not exist, and its parent must. */
  public Batch rename(String source, String target) {
    return rename(source, target, false);
  }

  /** Moves a file or a tree, and if asked puts what the target was in the trash. */
  public Batch rename(String source, String target, boolean replace) {
    Edit.Rename.Builder rename =
        Edit.Rename.newBuilder().setTarget(GfsPaths.normalize(target)).setReplace(replace);
    return add(edit(source).setRename(rename));
  }

  /** Deletes for good. Unless recursive, a folder must be empty. */
  public Batch delete(String path, boolean recursive) {
    return add(edit(path).setDelete(Edit.Delete.newBuilder().setRecursive(recursive)));
  }

  /** Deletes a file or a tree for good, if it exists. */
  public Batch deleteIfExists(String path) {
    return add(edit(path).setDelete(Edit.Delete.newBuilder().setRecursive(true).setIfExists(true)));
  }

  /** Moves to the trash. Unless recursive, a folder must be empty. */
  public Batch trash(String path, boolean recursive) {
    return add(
        edit(path).setDelete(Edit.Delete.newBuilder().setRecursive(recursive).setToTrash(true)));
  }

  /** Brings back what last went to the trash from this path. */
  public Batch restore(String path) {
    return add(edit(path).setRestore(Edit.Restore.getDefaultInstance()));
  }

  public Batch setMode(String path, int mode) {
    return set(path, Edit.Attributes.newBuilder().setMode(mode));
  }

  public Batch setOwner(String path, String owner) {
    return set(path, Edit.Attributes.newBuilder().setOwner(owner));
  }

  public Batch setGroup(String path, String group) {
    return set(path, Edit.Attributes.newBuilder().setGroup(group));
  }

  public Batch setModified(String path, Instant time) {
    return set(path, Edit.Attributes.newBuilder().setModifiedMillis(time.toEpochMilli()));
  }

  /** Limits the bytes (before replication) and the entries below a folder. 0 is no limit. */
  public Batch setQuota(String path, long bytes, long entries) {
    Quota.Builder quota = Quota.newBuilder().setBytes(bytes).setEntries(entries);
    return set(path, Edit.Attributes.newBuilder().setQuota(quota));
  }

  /** Returns once the changes are durable. */
  public void commit() {
    Futures.await(commitAsync());
  }

  /** Completes once the changes are durable, on a network thread that must not be blocked. */
  public CompletableFuture<?> commitAsync() {
    return masters.callAsync(MasterProtocol.EDIT, request.build());
  }

  private static Edit.Builder edit(String path) {
    return Edit.newBuilder().setPath(GfsPaths.normalize(path));
  }

  private Batch set(String path, Edit.Attributes.Builder attributes) {
    return add(edit(path).setAttributes(attributes));
  }

  private Batch add(Edit.Builder edit) {
    GfsLimits.check(request.getEditsCount() + 1L, GfsLimits.BATCH_EDITS, "changes in a batch");
    request.addEdits(edit);
    return this;
  }
}
