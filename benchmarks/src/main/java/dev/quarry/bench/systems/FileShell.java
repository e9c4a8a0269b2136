package dev.quarry.bench.systems;

import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Trial;
import java.io.IOException;
import java.nio.file.Path;

/** A running file system, as its shell command shows it. */
public interface FileShell {
  Sandbox sandbox();

  /** Copies a local file or folder to a path whose parent exists. */
  void put(Path local, String path) throws Exception;

  /** The command that lists a folder, with one line ending in each entry's path. */
  Program list(String folder) throws IOException;

  /** The command that prints the files that match, in the order of their names. */
  Program cat(String glob) throws IOException;

  /** Deletes a tree for good. */
  void delete(String path) throws Exception;

  /** Runs one of {@link dev.quarry.bench.driver.FileWorkloads}. */
  void drive(String workload, Trial trial) throws Exception;
}
