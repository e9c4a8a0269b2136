package dev.quarry.bench.systems;

import dev.quarry.bench.harness.Program;
import dev.quarry.bench.harness.Sandbox;
import java.io.IOException;

/** The script that runs one peer, in {@code benchmarks/peers}. */
public record PeerScript(Sandbox sandbox, String name) {
  /** Fetches and compiles whatever is missing or stale. */
  public static PeerScript installed(Sandbox sandbox, String name) throws Exception {
    PeerScript script = new PeerScript(sandbox, name);
    script.start("install").finish();
    return script;
  }

  public Program start(Object... arguments) throws IOException {
    return sandbox.start(
        sandbox.projectFile("benchmarks/peers/" + name + "/" + name + "-peer"), arguments);
  }
}
