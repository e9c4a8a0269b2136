package dev.quarry.bench.harness;

import com.google.common.base.Splitter;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import dev.quarry.bench.driver.Driver;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder and the programs that run in it. Closing it ends them and deletes it. */
public final class Sandbox implements Closeable {
  private final Path project;
  private final Path folder;
  private final double scale;
  private final Map<String, String> environment = new HashMap<>();
  private final Closer closer = Closer.create();

  public Sandbox(Path project, Path folder, double scale) {
    this.project = project;
    this.folder = folder;
    this.scale = scale;
    environment.put(Driver.SCALE_VARIABLE, Double.toString(scale));
    environment.put(Driver.DATA_VARIABLE, folder.toString());
    closer.register(() -> MoreFiles.deleteRecursively(folder));
  }

  /** A sandbox inside this one, for the caller to close. */
  public Sandbox child() throws IOException {
    return new Sandbox(project, Files.createTempDirectory(folder, "system-"), scale);
  }

  public Path folder() {
    return folder;
  }

  /** A file of the project's checkout. */
  public Path projectFile(String path) {
    return project.resolve(path);
  }

  /** An amount, shrunk for a trial run. */
  public long scaled(long amount) {
    return Math.max(1, Math.round(amount * scale));
  }

  public void setVariable(String name, Object value) {
    environment.put(name, value.toString());
  }

  /** Closes things in the reverse order of their arrival. */
  public <C extends Closeable> C own(C thing) {
    return closer.register(thing);
  }

  /** Starts a program. Words become strings, and a list or an array gives each of its elements. */
  public Program start(Object... words) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(flatten(words).toList()).directory(folder.toFile());
    builder.environment().putAll(environment);
    return own(new Program(builder, Files.createTempFile(folder, "stderr-", ".log")));
  }

  /** Starts a driver of Quarry's, with the JVM options of the peers' drivers and QUARRY_OPTS. */
  public Program startDriver(Class<?> main, Object... arguments) throws IOException {
    return start(
        Path.of(System.getProperty("java.home"), "bin", "java"),
        List.of("-cp", System.getProperty("java.class.path")),
        List.of("-Xmx2g", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages"),
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToList(System.getenv().getOrDefault("QUARRY_OPTS", "")),
        main.getName(),
        arguments);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private static Stream<String> flatten(Object word) {
    if (word instanceof Object[] array) {
      return Stream.of(array).flatMap(Sandbox::flatten);
    }
    return word instanceof List<?> list ? flatten(list.toArray()) : Stream.of(word.toString());
  }
}
