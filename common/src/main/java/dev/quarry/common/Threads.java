package dev.quarry.common;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

/** Named daemon threads, which end when idle so that a quiet node stays small. */
public final class Threads {
  private static final long IDLE_SECONDS = 20;

  private Threads() {}

  public static ThreadFactory factory(String name) {
    AtomicInteger count = new AtomicInteger();
    return work -> {
      Thread thread = new Thread(work, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /** At most this many threads. Callers bound the work that they queue. */
  public static ExecutorService pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), factory(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static ScheduledExecutorService timer(String name) {
    return Executors.newSingleThreadScheduledExecutor(factory(name));
  }

  /** Runs the work now and after each interval. A run that fails does not stop the later ones. */
  public static void repeat(ScheduledExecutorService timer, Duration interval, Runnable work) {
    Runnable guarded =
        () -> {
          try {
            work.run();
          } catch (RuntimeException e) {
            ErrorCode code = QuarryException.from(e).code();
            if (!code.isTransient() && !timer.isShutdown()) {
              LoggerFactory.getLogger(Threads.class).warn("Periodic work failed", e);
            }
          }
        };
    timer.scheduleWithFixedDelay(guarded, 0, interval.toNanos(), NANOSECONDS);
  }
}
