package dev.quarry.cli.lock;

import com.google.common.primitives.Longs;
import dev.quarry.cli.shell.Exit;
import dev.quarry.lock.Condition;
import dev.quarry.lock.Sequencer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a change conditional. */
final class ConditionOptions {
  @Option(
      names = "--if-generation",
      paramLabel = "N",
      description = "Only if the file is at this generation; 0 means that it is absent.")
  private @Nullable Long generation;

  @Option(
      names = "--sequencer",
      paramLabel = "N",
      description = "Only if the lock is still held under this sequencer.")
  private @Nullable Long number;

  @Option(
      names = "--lock",
      paramLabel = "PATH",
      description = "The lock that --sequencer is of. Default: $QUARRY_LOCK.")
  private @Nullable String lock;

  /** The arguments, or else what {@code lock run} has put in the environment. */
  static Sequencer sequencer(@Nullable String path, @Nullable Long number) {
    String chosenPath = path != null ? path : System.getenv(RunCommand.LOCK_VARIABLE);
    Long chosenNumber =
        number != null
            ? number
            : Longs.tryParse(System.getenv().getOrDefault(RunCommand.SEQUENCER_VARIABLE, ""));
    if (chosenPath == null || chosenNumber == null) {
      throw Exit.usage("name both the lock and its sequencer, or run this under 'quarry lock run'");
    }
    return new Sequencer(chosenPath, chosenNumber);
  }

  boolean namesGeneration() {
    return generation != null;
  }

  Condition condition() {
    Condition condition = generation == null ? Condition.ALWAYS : Condition.generation(generation);
    return lock == null && number == null
        ? condition
        : condition.and(Condition.holding(sequencer(lock, number)));
  }
}
