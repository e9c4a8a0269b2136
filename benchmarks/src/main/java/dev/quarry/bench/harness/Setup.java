package dev.quarry.bench.harness;

/** A way to start a system. Parts that name the same instance share one running system. */
public final class Setup<S> {
  public static final String QUARRY = "Quarry";

  /** Starts a system that ends with the sandbox. */
  public interface Starter<S> {
    S start(Sandbox sandbox) throws Exception;
  }

  final String system;
  final Starter<S> starter;

  public Setup(String system, Starter<S> starter) {
    this.system = system;
    this.starter = starter;
  }

  /** For a part that starts the system itself. */
  public static Setup<Sandbox> bare(String system) {
    return new Setup<>(system, sandbox -> sandbox);
  }

  boolean isQuarry() {
    return system.equals(QUARRY);
  }
}
