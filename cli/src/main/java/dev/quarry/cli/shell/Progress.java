package dev.quarry.cli.shell;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.quarry.common.Threads;
import dev.quarry.common.settings.Units;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * Shows long work on standard error: a bar with rate and time left on a terminal, and an occasional
 * line elsewhere. Quick work shows nothing. Any thread may advance it.
 */
public final class Progress implements AutoCloseable {
  /** For a total that is not known. */
  public static final long UNKNOWN = -1;

  private static final Duration BAR_INTERVAL = Duration.ofMillis(250);
  private static final Duration BAR_DELAY = Duration.ofSeconds(1);
  private static final Duration LINE_INTERVAL = Duration.ofSeconds(10);
  private static final int BAR_COLUMNS = 79;

  private final String label;
  private final boolean inBytes;
  private final long startNanos = System.nanoTime();
  private final AtomicLong done = new AtomicLong();
  private final ScheduledExecutorService timer = Threads.timer("progress");
  private volatile long total;
  private volatile String detail = "";
  private @Nullable ProgressBar bar;

  private Progress(String label, long total, boolean inBytes) {
    this.label = Messages.printable(label);
    this.total = total;
    this.inBytes = inBytes;
    if (Installation.errorsGoToTerminal()) {
      timer.scheduleWithFixedDelay(
          this::drawBar, BAR_DELAY.toMillis(), BAR_INTERVAL.toMillis(), MILLISECONDS);
    } else {
      timer.scheduleWithFixedDelay(
          this::printLine, LINE_INTERVAL.toMillis(), LINE_INTERVAL.toMillis(), MILLISECONDS);
    }
  }

  public static Progress ofBytes(String label, long total) {
    return new Progress(label, total, true);
  }

  public static Progress ofItems(String label, long total) {
    return new Progress(label, total, false);
  }

  public void add(long amount) {
    done.addAndGet(amount);
  }

  public void set(long doneSoFar, long newTotal) {
    done.set(doneSoFar);
    total = newTotal;
  }

  /** A few words to show after the figures. */
  public void detail(String text) {
    detail = Messages.printable(text);
  }

  @Override
  public synchronized void close() {
    timer.shutdown();
    if (bar != null) {
      update(bar).close();
      bar = null;
    }
  }

  private synchronized void drawBar() {
    if (timer.isShutdown()) {
      return;
    }
    if (bar == null) {
      ProgressBarBuilder builder =
          new ProgressBarBuilder()
              .setTaskName(label)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis((int) BAR_INTERVAL.toMillis())
              .setConsumer(new ConsoleProgressBarConsumer(System.err, BAR_COLUMNS))
              .startsFrom(0, elapsed())
              .showSpeed();
      bar = (inBytes ? builder.setUnit("MB", Units.MB) : builder).build();
    }
    update(bar);
  }

  private ProgressBar update(ProgressBar shown) {
    return shown.maxHint(total).stepTo(done.get()).setExtraMessage(detail);
  }

  private void printLine() {
    String of = total == UNKNOWN ? "" : " of " + amount(total);
    String after = " after " + Units.formatDuration(elapsed());
    Messages.note((label + ": " + amount(done.get()) + of + after + " " + detail).strip());
  }

  private String amount(long count) {
    return inBytes ? Units.formatSize(count) : Long.toString(count);
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
