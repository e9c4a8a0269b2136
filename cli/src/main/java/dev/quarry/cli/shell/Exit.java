package dev.quarry.cli.shell;

/** Ends a command with a chosen exit status, and with a message unless that is empty. */
public final class Exit extends RuntimeException {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int USAGE = 2;

  private static final long serialVersionUID = 1;

  private final int status;

  public Exit(int status, String message) {
    super(message);
    this.status = status;
  }

  /** For arguments that parse but make no sense together. */
  public static Exit usage(String message) {
    return new Exit(USAGE, message);
  }

  int status() {
    return status;
  }
}
