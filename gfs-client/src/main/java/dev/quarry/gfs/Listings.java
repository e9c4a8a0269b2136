package dev.quarry.gfs;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.data.Tails;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.ListReply;
import dev.quarry.gfs.proto.ListRequest;
import dev.quarry.gfs.proto.PathRequest;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at the namespace: single entries, folders a page at a time, trees and globs. */
final class Listings {
  private final Masters masters;

  Listings(Masters masters) {
    this.masters = masters;
  }

  FileStatus stat(String path) {
    String normal = GfsPaths.normalize(path);
    PathRequest request = PathRequest.newBuilder().setPath(normal).build();
    return status(normal, masters.call(MasterProtocol.STAT, request));
  }

  Optional<FileStatus> find(String path) {
    try {
      return Optional.of(stat(path));
    } catch (QuarryException e) {
      if (e.code() == ErrorCode.NOT_FOUND || e.code() == ErrorCode.NOT_A_FOLDER) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Iterable<FileStatus> list(String folder, String prefix) {
    String normal = GfsPaths.normalize(folder);
    ListRequest first = ListRequest.newBuilder().setPath(normal).setPrefix(prefix).build();
    return () ->
        new AbstractIterator<>() {
          private ListReply page = masters.call(MasterProtocol.LIST, first);
          private int next;

          @Override
          protected @Nullable FileStatus computeNext() {
            if (next == page.getEntriesCount() && page.getMore()) {
              String last = page.getEntries(next - 1).getName();
              page = masters.call(MasterProtocol.LIST, first.toBuilder().setAfter(last).build());
              next = 0;
            }
            if (next == page.getEntriesCount()) {
              return endOfData();
            }
            EntryInfo entry = page.getEntries(next++);
            return status(GfsPaths.child(normal, entry.getName()), entry);
          }
        };
  }

  Iterable<FileStatus> walk(FileStatus top) {
    return Traverser.<FileStatus>forTree(
            entry -> entry.isFolder() && entry.entries() > 0 ? list(entry.path(), "") : List.of())
        .depthFirstPreOrder(top);
  }

  List<FileStatus> glob(String pattern) {
    Optional<FileStatus> literal = find(pattern);
    if (literal.isPresent() || Glob.literalPrefix(pattern).equals(pattern)) {
      return literal.stream().toList();
    }
    List<FileStatus> matches = List.of(stat(GfsPaths.ROOT));
    for (String name : GfsPaths.split(pattern)) {
      List<FileStatus> deeper = new ArrayList<>();
      for (FileStatus folder : matches) {
        if (folder.isFolder()) {
          deeper.addAll(match(folder.path(), name));
        }
      }
      matches = deeper;
    }
    return matches;
  }

  private List<FileStatus> match(String folder, String name) {
    Optional<FileStatus> literal = find(GfsPaths.child(folder, name));
    String prefix = Glob.literalPrefix(name);
    if (literal.isPresent() || prefix.equals(name)) {
      return literal.stream().toList();
    }
    Glob glob = new Glob(name);
    return Lists.newArrayList(
        Iterables.filter(list(folder, prefix), entry -> glob.matches(entry.name())));
  }

  private FileStatus status(String path, EntryInfo info) {
    long tail = 0;
    try {
      tail = info.hasTail() ? Tails.length(masters, info.getTail()) : 0;
    } catch (QuarryException e) {
      // One file whose tail is out of reach must not hide a folder. Reading it reports the cause.
      if (e.code() != ErrorCode.DATA_UNAVAILABLE && e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
    }
    return FileStatus.of(path, info, info.getLength() + tail);
  }
}
