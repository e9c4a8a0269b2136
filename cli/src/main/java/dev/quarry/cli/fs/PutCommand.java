package dev.quarry.cli.fs;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Progress;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.CreateOptions;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "put",
    description = {
      "Copy local files or folders into the cluster. Each file appears whole or not at all.",
      "SRC lands inside a DST that is a folder or ends in a slash. Links are followed."
    },
    footer = {
      "  quarry fs put big.txt /data/",
      "  quarry fs put --update photos /backup/photos",
      "  date | quarry fs put - /now.txt"
    })
final class PutCommand extends FsCommand {
  private static final String STDIN = "-";

  @Parameters(
      arity = "2..*",
      paramLabel = "SRC... DST",
      hideParamSyntax = true,
      description = "Local paths, or - for standard input; then a path in the cluster.")
  private List<String> paths = List.of();

  @Option(
      names = {"-f", "--force"},
      description = "Replace files that exist. They go to the trash.")
  private boolean force;

  @Option(
      names = "--update",
      description = "Make DST the copy itself, and send only files whose size or time differs.")
  private boolean update;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "Default: the cluster's gfs.replicas.")
  private int replicas;

  private record Item(Path source, BasicFileAttributes attributes, String target) {
    /** Of a pipe, nothing is known. */
    boolean isKnown() {
      return attributes.isRegularFile();
    }

    Instant modified() {
      return Instant.ofEpochMilli(attributes.lastModifiedTime().toMillis());
    }
  }

  @Override
  void run(Gfs gfs) throws IOException {
    List<String> sources = paths.subList(0, paths.size() - 1);
    String target = paths.get(paths.size() - 1);
    if (sources.contains(STDIN)) {
      putStandardInput(gfs, target);
      return;
    }
    boolean inside = landsInside(gfs, sources.size(), target);
    List<Item> items = new ArrayList<>();
    for (String source : sources) {
      Path top = Path.of(source);
      boolean isCopyItself = !inside || (update && sources.size() == 1 && Files.isDirectory(top));
      String name = Objects.toString(top.toAbsolutePath().normalize().getFileName(), "");
      String copy = GfsPaths.normalize(isCopyItself ? target : GfsPaths.child(target, name));
      items.addAll(withoutCopied(gfs, copy, scan(top, copy)));
    }
    List<Item> files = items.stream().filter(item -> !item.attributes().isDirectory()).toList();
    checkDistinct(Lists.transform(files, Item::target));
    inBatches(
        gfs,
        Iterables.filter(items, item -> item.attributes().isDirectory()),
        (batch, folder) -> batch.mkdirs(folder.target()));
    long total = files.stream().mapToLong(file -> file.attributes().size()).sum();
    try (Progress progress =
        Progress.ofBytes(
            "put", files.stream().allMatch(Item::isKnown) ? total : Progress.UNKNOWN)) {
      Parallel.bySize(files, file -> file.attributes().size(), file -> put(gfs, file, progress));
    }
  }

  private void putStandardInput(Gfs gfs, String target) throws IOException {
    if (paths.size() > 2 || landsInside(gfs, 1, target)) {
      throw Exit.usage("standard input must be the only source, and DST must name a file");
    } else if (!force && !update && gfs.find(target).isPresent()) {
      throw exists(target);
    }
    Streams.uploadStandardInput(gfs.create(target, options()), "put");
  }

  private void put(Gfs gfs, Item file, Progress progress) throws IOException {
    CreateOptions options = file.isKnown() ? options().withModified(file.modified()) : options();
    try (FileChannel in = FileChannel.open(file.source())) {
      long size = file.isKnown() ? file.attributes().size() : Long.MAX_VALUE;
      Streams.upload(in, size, gfs.create(file.target(), options), progress);
    }
  }

  private CreateOptions options() {
    return CreateOptions.DEFAULTS.withReplication(replicas).withOverwrite(force || update);
  }

  private static List<Item> scan(Path top, String copy) throws IOException {
    List<Item> items = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : (Iterable<Path>) tree::iterator) {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        String relative = top.relativize(path).toString();
        if (!top.resolve(relative).equals(path)) {
          throw new QuarryException(
              ErrorCode.INVALID_ARGUMENT, path + ": the name is not UTF-8; rename it");
        } else if (attributes.isOther() && !path.equals(top)) {
          Messages.note("Skipping " + path + ", which is neither a file nor a folder");
        } else {
          items.add(new Item(path, attributes, GfsPaths.normalize(GfsPaths.child(copy, relative))));
        }
      }
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof FileSystemLoopException loop) {
        throw new QuarryException(
            ErrorCode.INVALID_ARGUMENT, loop.getFile() + " links to a folder above it", e);
      }
      throw e;
    }
    return items;
  }

  /** Drops what an update need not send, and refuses a clash before anything is sent. */
  private List<Item> withoutCopied(Gfs gfs, String copy, List<Item> items) {
    Map<String, Item> wanted = new LinkedHashMap<>();
    items.forEach(item -> wanted.put(item.target(), item));
    for (FileStatus present : descend(gfs, gfs.find(copy).stream().toList(), true)) {
      Item item = wanted.get(present.path());
      if (item == null) {
        continue;
      }
      if (present.isFolder() != item.attributes().isDirectory()) {
        throw new QuarryException(
            present.isFolder() ? ErrorCode.IS_A_FOLDER : ErrorCode.NOT_A_FOLDER,
            present.path()
                + " is a "
                + (present.isFolder() ? "folder" : "file")
                + ", but "
                + item.source()
                + " is not");
      }
      boolean same =
          item.isKnown()
              && present.length() == item.attributes().size()
              && present.modified().equals(item.modified());
      if (present.isFolder() || (update && same)) {
        wanted.remove(present.path());
      } else if (!force && !update) {
        throw exists(present.path());
      }
    }
    return List.copyOf(wanted.values());
  }
}
