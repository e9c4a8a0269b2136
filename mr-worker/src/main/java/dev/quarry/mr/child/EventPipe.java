package dev.quarry.mr.child;

import com.google.protobuf.ByteString;
import dev.quarry.common.settings.Units;
import dev.quarry.mr.proto.TaskEvent;
import dev.quarry.mr.proto.TaskResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Sends a task's log, signs of life and result to the worker, in order. Thread-safe. */
final class EventPipe {
  private static final int LOG_BATCH = 8 * Units.KB;

  private final OutputStream pipe;
  private final ByteArrayOutputStream pendingLog = new ByteArrayOutputStream();

  EventPipe(OutputStream pipe) {
    this.pipe = pipe;
  }

  /** A stream for what the task prints. */
  OutputStream log() {
    return new OutputStream() {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        appendLog(bytes, offset, length);
      }
    };
  }

  /** Sends the log so far, and a sign of life if the task has progressed. */
  synchronized void flush(boolean progressed) {
    if (pendingLog.size() > 0) {
      send(TaskEvent.newBuilder().setLog(ByteString.copyFrom(pendingLog.toByteArray())));
      pendingLog.reset();
    }
    if (progressed) {
      send(TaskEvent.newBuilder());
    }
  }

  synchronized void sendResult(TaskResult result) {
    flush(false);
    send(TaskEvent.newBuilder().setResult(result));
  }

  /** Whole lines go at once, so that they are not lost if the JVM exits. */
  private synchronized void appendLog(byte[] bytes, int offset, int length) {
    pendingLog.write(bytes, offset, length);
    if (pendingLog.size() >= LOG_BATCH || (length > 0 && bytes[offset + length - 1] == '\n')) {
      flush(false);
    }
  }

  private void send(TaskEvent.Builder event) {
    try {
      event.build().writeDelimitedTo(pipe);
    } catch (IOException e) {
      TaskMain.halt();
    }
  }
}
