package dev.quarry.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Any failure that Quarry reports. The message is for people, and the code is for programs. */
public class QuarryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public QuarryException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public QuarryException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public final ErrorCode code() {
    return code;
  }

  @Override
  public final String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** The same failure, with what was being done put in front of its message. */
  public final QuarryException during(String context) {
    return new QuarryException(code, context + ": " + getMessage(), this);
  }

  /** The same failure, for methods of {@code java.io}. {@link #from} turns it back. */
  public final IOException toIoException() {
    return new IOException(getMessage(), this);
  }

  /** Any throwable as a coded failure, without the wrappers that futures and streams add. */
  public static QuarryException from(Throwable thrown) {
    if (thrown instanceof QuarryException coded) {
      return coded;
    }
    Throwable cause = thrown.getCause();
    boolean wrapper =
        thrown instanceof CompletionException
            || thrown instanceof ExecutionException
            || thrown instanceof UncheckedIOException
            || (thrown instanceof IOException && cause instanceof QuarryException);
    if (wrapper && cause != null) {
      return from(cause);
    }
    if (thrown instanceof IOException io) {
      return fromIo(io);
    }
    boolean cancelled =
        thrown instanceof CancellationException || thrown instanceof InterruptedException;
    return cancelled
        ? new QuarryException(ErrorCode.CANCELLED, "cancelled", thrown)
        : new QuarryException(ErrorCode.INTERNAL, thrown.toString(), thrown);
  }

  private static QuarryException fromIo(IOException e) {
    String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
    // These exceptions have only a path as their message.
    if (e instanceof NoSuchFileException) {
      return new QuarryException(ErrorCode.NOT_FOUND, message + ": no such file or folder", e);
    } else if (e instanceof AccessDeniedException) {
      return new QuarryException(ErrorCode.PERMISSION_DENIED, message + ": permission denied", e);
    } else if (e instanceof FileAlreadyExistsException) {
      return new QuarryException(ErrorCode.ALREADY_EXISTS, message + " already exists", e);
    } else if (e instanceof NotDirectoryException) {
      return new QuarryException(ErrorCode.NOT_A_FOLDER, message + " is not a folder", e);
    }
    // Java gives ENOSPC no type of its own.
    boolean full = message.contains("No space left on device");
    return new QuarryException(full ? ErrorCode.NO_SPACE : ErrorCode.IO_ERROR, message, e);
  }
}
