package dev.quarry.cli.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.quarry.cli.cluster.LocalCluster;
import dev.quarry.cli.cluster.Shape;
import dev.quarry.cli.job.BundledJob;
import dev.quarry.cli.job.JobWatch;
import dev.quarry.cli.shell.Installation;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.Progress;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.Gfs;
import dev.quarry.mr.client.JobClient;
import dev.quarry.mr.proto.JobStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows the whole system at work, from nothing and back to nothing. */
@Command(
    name = "demo",
    description = "Start a temporary cluster, store files in it, count their words, and stop it.",
    footer = {"  quarry demo", "  quarry demo big.txt --keep"})
public final class DemoCommand extends ReportingCommand {
  private static final String INPUT = "/demo/input";
  private static final String COUNTS = "/demo/counts";
  private static final int WORDS_SHOWN = 10;

  @Parameters(paramLabel = "FILE", description = "Text files or folders. Default: Quarry's manual.")
  private List<Path> sources = new ArrayList<>();

  @Option(names = "--keep", description = "Leave the cluster running.")
  private boolean keep;

  @Override
  protected void run() throws IOException {
    List<Path> files = findFiles();
    Path folder = Files.createTempDirectory("quarry-demo-");
    Guard guard = onInterrupt(() -> remove(folder));
    try {
      Messages.note("Starting a master and three workers in " + folder);
      start(folder);
      try (Masters masters = Masters.connect(Profile.load(folder));
          Gfs gfs = new Gfs(masters)) {
        store(files, gfs);
        count(new JobClient(masters));
        show(TopWords.read(gfs, COUNTS, WORDS_SHOWN));
      }
    } catch (IOException | RuntimeException e) {
      remove(folder);
      throw e;
    }
    if (keep) {
      Messages.note("The cluster is still running. To look around, and then to stop it:");
      Messages.note("  export QUARRY_CLUSTER=" + folder);
      Messages.note("  quarry fs ls -R /demo");
      Messages.note("  quarry cluster stop");
    } else {
      remove(folder);
      Messages.note("Stopped the cluster. With --keep it stays up.");
    }
    guard.close();
  }

  /** Excludes {@link #remove}, which could otherwise miss the nodes that are just starting. */
  private synchronized void start(Path folder) throws IOException {
    if (Files.exists(folder)) {
      new LocalCluster(folder).start(Shape.DEFAULT);
    }
  }

  private List<Path> findFiles() throws IOException {
    Path manual = Installation.launcher().resolveSibling("../docs");
    List<Path> files = new ArrayList<>();
    for (Path source : sources.isEmpty() ? List.of(manual) : sources) {
      try (Stream<Path> tree = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
        tree.filter(path -> !Files.isDirectory(path)).sorted().forEach(files::add);
      }
    }
    return files;
  }

  private static void store(List<Path> files, Gfs gfs) throws IOException {
    long total = files.stream().mapToLong(file -> file.toFile().length()).sum();
    Messages.note("Storing " + Units.formatSize(total) + " in " + INPUT + ", three times over");
    gfs.mkdirs(INPUT);
    byte[] buffer = new byte[Units.MB];
    try (Progress progress = Progress.ofBytes("Storing", total)) {
      for (int i = 0; i < files.size(); i++) {
        // Numbered, since files from different folders may share a name.
        try (InputStream in = Files.newInputStream(files.get(i));
            OutputStream out =
                gfs.create(INPUT + "/" + (i + 1) + "-" + files.get(i).getFileName())) {
          for (int count; (count = in.read(buffer)) > 0; progress.add(count)) {
            out.write(buffer, 0, count);
          }
        }
      }
    }
  }

  private static void count(JobClient client) {
    Messages.note("Counting the words into " + COUNTS);
    JobStatus job = client.submit(BundledJob.WORDCOUNT.request().input(INPUT).output(COUNTS));
    JobClient.requireSuccess(JobWatch.follow(client, job.getId()));
  }

  private void show(List<TopWords.Word> words) {
    if (json) {
      out().json(words);
    } else {
      TextTable table = new TextTable("WORD", "COUNT").alignRight(1);
      words.forEach(word -> table.row(word.word(), word.count()));
      table.print(out());
    }
  }

  /** May be called twice at once, when Ctrl-C makes the demo's own thread fail. */
  private synchronized void remove(Path folder) {
    try {
      if (Files.exists(folder.resolve(Profile.FILE_NAME))) {
        new LocalCluster(folder).stop();
      }
      if (Files.exists(folder)) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw QuarryException.from(e);
    }
  }
}
