package dev.quarry.cli.fs;

import com.google.common.collect.Lists;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Progress;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsInputStream;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "get",
    description = {
      "Copy files or folders out of the cluster. Each file appears whole or not at all.",
      "SRC lands inside a DST that is a folder or ends in a slash."
    },
    footer = {"  quarry fs get /data/big.txt .", "  quarry fs get '/out/part-*' results/"})
final class GetCommand extends FsCommand {
  private static final int BUFFER_BYTES = Units.MB;
  private static final long RANGE_BYTES = 16L * Units.MB;
  private static final int RANGES_AT_ONCE = 4;

  @Parameters(
      arity = "2..*",
      paramLabel = "SRC... DST",
      hideParamSyntax = true,
      description = "Paths or globs in the cluster; then a local path.")
  private List<String> paths = List.of();

  @Option(
      names = {"-f", "--force"},
      description = "Replace local files that exist.")
  private boolean force;

  private final Set<Path> unfinished = ConcurrentHashMap.newKeySet();

  private record Item(FileStatus source, Path target) {}

  @Override
  void run(Gfs gfs) throws IOException {
    List<Item> items = plan(gfs);
    List<Item> files = items.stream().filter(item -> !item.source().isFolder()).toList();
    checkDistinct(Lists.transform(files, Item::target));
    for (Item item : items) {
      Path folder = item.source().isFolder() ? item.target() : item.target().getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    }
    onInterrupt(() -> unfinished.forEach(path -> path.toFile().delete()));
    try (Progress progress =
        Progress.ofBytes("get", files.stream().mapToLong(file -> file.source().length()).sum())) {
      Parallel.bySize(files, file -> file.source().length(), file -> get(gfs, file, progress));
    }
  }

  private List<Item> plan(Gfs gfs) {
    String target = paths.get(paths.size() - 1);
    if (target.equals("-")) {
      throw Exit.usage("to write to standard output, use 'quarry fs cat'");
    }
    List<FileStatus> sources = expand(gfs, paths.subList(0, paths.size() - 1));
    boolean inside =
        sources.size() > 1 || target.endsWith("/") || Files.isDirectory(Path.of(target));
    List<Item> items = new ArrayList<>();
    for (FileStatus top : sources) {
      Path copy = inside ? Path.of(target, top.name()) : Path.of(target);
      for (FileStatus entry : gfs.walk(top)) {
        Path local = Path.of(copy.toString(), entry.path().substring(top.path().length()));
        if (Files.exists(local)
            && !(entry.isFolder() ? Files.isDirectory(local) : Files.isRegularFile(local))) {
          throw new QuarryException(
              ErrorCode.ALREADY_EXISTS,
              local + " exists, and is not a " + (entry.isFolder() ? "folder" : "plain file"));
        } else if (!entry.isFolder() && !force && Files.exists(local)) {
          throw exists(local);
        }
        items.add(new Item(entry, local));
      }
    }
    return items;
  }

  private void get(Gfs gfs, Item file, Progress progress) throws IOException {
    Path partial =
        file.target()
            .resolveSibling(".quarry-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    unfinished.add(partial);
    try (GfsInputStream in = gfs.open(file.source().path());
        FileChannel out =
            FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      long ranges = (in.length() + RANGE_BYTES - 1) / RANGE_BYTES;
      Parallel.forEach(
          LongStream.range(0, ranges).boxed().toList(),
          (int) Math.min(ranges, RANGES_AT_ONCE),
          range -> copyRange(in, range * RANGE_BYTES, out, progress));
      Files.move(partial, file.target(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | QuarryException e) {
      Files.deleteIfExists(partial);
      throw QuarryException.from(e).during("cannot get " + file.target());
    } finally {
      unfinished.remove(partial);
    }
  }

  private static void copyRange(GfsInputStream in, long start, FileChannel out, Progress progress)
      throws IOException {
    long end = Math.min(in.length(), start + RANGE_BYTES);
    int size = (int) Math.min(end - start, BUFFER_BYTES);
    ByteBuf pooled = Transport.BUFFERS.directBuffer(size);
    try {
      ByteBuffer buffer = pooled.nioBuffer(0, size);
      for (long at = start; at < end; ) {
        progress.add(in.read(at, buffer.clear()));
        for (buffer.flip(); buffer.hasRemaining(); ) {
          at += out.write(buffer, at);
        }
      }
    } finally {
      pooled.release();
    }
  }
}
