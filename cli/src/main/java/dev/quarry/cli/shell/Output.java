package dev.quarry.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.quarry.common.QuarryException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A command's data, buffered and in UTF-8. When the reader has gone, as with {@code | head}, writes
 * throw; let that pass, and the command ends quietly.
 */
public final class Output extends OutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final OutputStream buffered;
  private final boolean terminal;
  private volatile boolean readerGone;

  public Output(OutputStream target, boolean terminal) {
    this.buffered = new BufferedOutputStream(target, BUFFER_BYTES);
    this.terminal = terminal;
  }

  /** Prints one line: exactly into a pipe or file, and made printable on a terminal. */
  public void line(String text) {
    text((terminal ? Messages.printable(text) : text) + "\n");
  }

  /** Prints maps, lists, records and plain values as one line of JSON. */
  public void json(Object value) {
    line(Json.GSON.toJson(value));
  }

  /** Prints text that Quarry itself wrote, as it is. */
  public void text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    write(bytes, 0, bytes.length);
    if (terminal) {
      flush();
    }
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      buffered.write(bytes, offset, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void flush() {
    try {
      buffered.flush();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  boolean isReaderGone() {
    return readerGone;
  }

  private QuarryException failure(IOException e) {
    // Java gives EPIPE no type of its own. The launcher fixes the locale, and so these words.
    readerGone = "Broken pipe".equals(e.getMessage());
    return QuarryException.from(e).during("cannot write to standard output");
  }

  /** Loaded only by commands that print JSON. */
  private static final class Json {
    static final Gson GSON = new GsonBuilder().disableHtmlEscaping().serializeNulls().create();
  }
}
