package dev.quarry.mr.sort;

import java.io.IOException;

/** A run's file is missing, cut short or corrupt. */
public final class UnreadableRunException extends IOException {
  private static final long serialVersionUID = 1;

  private final transient Run run;

  UnreadableRunException(Run run, IOException cause) {
    super("cannot read intermediate file " + run.file() + ": " + cause.getMessage(), cause);
    this.run = run;
  }

  public Run run() {
    return run;
  }
}
