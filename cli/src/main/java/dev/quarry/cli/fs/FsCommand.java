package dev.quarry.cli.fs;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.quarry.cli.shell.Subcommand;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.Batch;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.GfsPaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import picocli.CommandLine.Option;

/** A command that works on the file system. */
abstract class FsCommand extends Subcommand {
  /** One that reports, and so can do that as JSON. */
  abstract static class Reporting extends FsCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;
  }

  /** Something to be moved or copied, and the path that it is to have. */
  record Transfer(FileStatus source, String target) {}

  abstract void run(Gfs gfs) throws IOException;

  @Override
  protected final void run() throws IOException {
    try (Gfs gfs = new Gfs(masters())) {
      run(gfs);
    }
  }

  /** What the paths or globs name. Each must name something. */
  static List<FileStatus> expand(Gfs gfs, List<String> patterns) {
    List<FileStatus> found = new ArrayList<>();
    for (String pattern : patterns) {
      List<FileStatus> matches = gfs.glob(pattern);
      found.addAll(matches.isEmpty() ? List.of(gfs.stat(pattern)) : matches);
    }
    return found;
  }

  /** The entries, and if asked all below them. */
  static Iterable<FileStatus> descend(Gfs gfs, List<FileStatus> tops, boolean recursive) {
    return recursive ? Iterables.concat(Lists.transform(tops, gfs::walk)) : tops;
  }

  /** Reads {@code SRC... DST} as cp does: sources land inside a target that is a folder. */
  static List<Transfer> transfers(Gfs gfs, List<String> paths) {
    String target = paths.get(paths.size() - 1);
    List<FileStatus> sources = expand(gfs, paths.subList(0, paths.size() - 1));
    boolean inside = landsInside(gfs, sources.size(), target);
    List<Transfer> transfers =
        sources.stream()
            .map(from -> new Transfer(from, inside ? GfsPaths.child(target, from.name()) : target))
            .toList();
    checkDistinct(Lists.transform(transfers, Transfer::target));
    return transfers;
  }

  static boolean landsInside(Gfs gfs, int sources, String target) {
    return sources > 1
        || target.endsWith("/")
        || gfs.find(target).filter(FileStatus::isFolder).isPresent();
  }

  static void checkDistinct(List<?> targets) {
    Set<Object> seen = new HashSet<>();
    for (Object target : targets) {
      if (!seen.add(target)) {
        throw new QuarryException(
            ErrorCode.ALREADY_EXISTS, "two sources would both become " + target);
      }
    }
  }

  /** Applies a change to each item, in as few batches as hold them. */
  static <T> void inBatches(Gfs gfs, Iterable<T> items, BiConsumer<Batch, T> change) {
    // Half the limit, so that an item may take two changes.
    for (List<T> some : Iterables.partition(items, GfsLimits.BATCH_EDITS / 2)) {
      Batch batch = gfs.batch();
      some.forEach(item -> change.accept(batch, item));
      batch.commit();
    }
  }

  static QuarryException exists(Object path) {
    return new QuarryException(
        ErrorCode.ALREADY_EXISTS, path + " already exists; --force replaces it");
  }

  /** Runs work that may find its target taken, and then says what to do about that. */
  static void hintingAtForce(Runnable work) {
    try {
      work.run();
    } catch (QuarryException e) {
      if (e.code() == ErrorCode.ALREADY_EXISTS) {
        throw new QuarryException(e.code(), e.getMessage() + "; --force replaces it", e);
      }
      throw e;
    }
  }
}
