package dev.quarry.bench.systems;

import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.harness.Setup;
import dev.quarry.bench.harness.Trial;
import java.io.IOException;
import java.nio.file.Path;

/** A NameNode and three DataNodes. */
public final class Hdfs implements FileShell {
  public static final String SYNCED_NAME = "HDFS";
  public static final String UNSYNCED_NAME = "HDFS unsynced";

  /** As durable as Quarry. */
  public static final Setup<Hdfs> SYNCED =
      new Setup<>(SYNCED_NAME, sandbox -> start(script(sandbox), true));

  /** As HDFS comes: what it acknowledges may be only in memory. */
  public static final Setup<Hdfs> UNSYNCED =
      new Setup<>(UNSYNCED_NAME, sandbox -> start(script(sandbox), false));

  private final PeerScript script;
  private final boolean synced;

  private Hdfs(PeerScript script, boolean synced) {
    this.script = script;
    this.synced = synced;
  }

  public static PeerScript script(Sandbox sandbox) throws Exception {
    return PeerScript.installed(sandbox, "hadoop");
  }

  public static Hdfs start(PeerScript script, boolean synced) throws IOException {
    script.start("serve", synced).awaitReady();
    return new Hdfs(script, synced);
  }

  /** Runs one of Hadoop's example jobs in its client's JVM, which is faster than on YARN. */
  public void runJob(Object... arguments) throws Exception {
    script.start("job", arguments).finish();
  }

  @Override
  public Sandbox sandbox() {
    return script.sandbox();
  }

  @Override
  public void put(Path local, String path) throws Exception {
    script.start("put", local, path).finish();
  }

  @Override
  public Program list(String folder) throws IOException {
    return script.start("fs", "-ls", folder);
  }

  @Override
  public Program cat(String glob) throws IOException {
    return script.start("fs", "-cat", glob);
  }

  @Override
  public void delete(String path) throws Exception {
    script.start("fs", "-rm", "-r", "-skipTrash", path).finish();
  }

  @Override
  public void drive(String workload, Trial trial) throws Exception {
    script.start("drive", workload, synced).finish(trial::accept);
  }
}
