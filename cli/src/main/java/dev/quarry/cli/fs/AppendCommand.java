package dev.quarry.cli.fs;

import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.Appender;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.wire.GfsLimits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "append",
    description = {
      "Append standard input to a file, which is created if need be. Any number may run at once.",
      "Each line is a record, which lands whole and exactly once. A last line gets its newline."
    },
    footer = {
      "  tail -F app.log | quarry fs append /logs/events",
      "  quarry fs append /orders --whole --id order-17 <order.json"
    })
final class AppendCommand extends FsCommand {
  /** Lines that are ready together travel together, up to about this much. */
  private static final int BATCH_BYTES = Units.MB;

  @Parameters(paramLabel = "PATH", description = "The file.")
  private String path = "";

  @Option(names = "--whole", description = "Make all of the input, up to 16MB, one record.")
  private boolean whole;

  @Option(
      names = "--id",
      paramLabel = "KEY",
      description = "With --whole: skip if this key was appended in the last 7 days.")
  private @Nullable String key;

  private long appendedBytes;

  @Override
  void run(Gfs gfs) throws IOException {
    if (!whole) {
      if (key != null) {
        throw Exit.usage("--id needs --whole");
      }
      appendLines(gfs.appender(path));
      return;
    }
    byte[] record = System.in.readNBytes(GfsLimits.RECORD_BYTES + 1);
    if (record.length > GfsLimits.RECORD_BYTES) {
      throw tooLong("the input");
    } else if (key == null) {
      gfs.appender(path).append(record);
    } else if (!gfs.appendOnce(path, key, record)) {
      Messages.note("Skipped: " + path + " already has the record " + key);
    }
  }

  private void appendLines(Appender appender) throws IOException {
    byte[] buffer = new byte[BATCH_BYTES];
    int held = 0;
    for (int count = 0; count >= 0; count = System.in.read(buffer, held, buffer.length - held)) {
      int searched = held;
      held += count;
      int end = held;
      while (end > searched && buffer[end - 1] != '\n') {
        end--;
      }
      if (end > searched) {
        append(appender, buffer, end);
        held -= end;
        System.arraycopy(buffer, end, buffer, 0, held);
      } else if (held == GfsLimits.RECORD_BYTES) {
        throw tooLong("a line").during(progress());
      } else if (held == buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(2 * held, GfsLimits.RECORD_BYTES));
      }
    }
    if (held > 0) {
      buffer[held] = '\n';
      append(appender, buffer, held + 1);
    }
  }

  private void append(Appender appender, byte[] lines, int length) {
    try {
      appender.append(ByteBuffer.wrap(lines, 0, length));
    } catch (QuarryException e) {
      throw e.during(progress());
    }
    appendedBytes += length;
  }

  private String progress() {
    return "after " + appendedBytes + " bytes were appended";
  }

  private static QuarryException tooLong(String what) {
    return new QuarryException(
        ErrorCode.LIMIT_EXCEEDED,
        what
            + " is over the limit of "
            + Units.formatSize(GfsLimits.RECORD_BYTES)
            + " for a record");
  }
}
