package dev.quarry.cli.fs;

import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.settings.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Works through items on several threads. */
final class Parallel {
  @FunctionalInterface
  interface Work<T> {
    void on(T item) throws IOException;
  }

  private Parallel() {}

  /** After a failure no more items are begun. It is thrown once those under way have ended. */
  static <T> void forEach(Iterable<T> items, int threads, Work<T> work) {
    Iterator<T> remaining = items.iterator();
    AtomicReference<QuarryException> failure = new AtomicReference<>();
    Supplier<Optional<T>> next =
        () -> {
          synchronized (remaining) {
            boolean more = failure.get() == null && remaining.hasNext();
            return more ? Optional.of(remaining.next()) : Optional.empty();
          }
        };
    Runnable worker =
        () -> {
          try {
            for (Optional<T> item = next.get(); item.isPresent(); item = next.get()) {
              work.on(item.get());
            }
          } catch (IOException | RuntimeException e) {
            failure.compareAndSet(null, QuarryException.from(e));
          }
        };
    ThreadFactory factory = Threads.factory("transfer");
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    for (int i = 1; i < threads; i++) {
      helpers.add(CompletableFuture.runAsync(worker, task -> factory.newThread(task).start()));
    }
    worker.run();
    helpers.forEach(Futures::await);
    QuarryException first = failure.get();
    if (first != null) {
      throw first;
    }
  }

  /** Small files are bound by round trips, so many go at once. Large ones are bound by disks. */
  static <T> void bySize(List<T> files, ToLongFunction<T> size, Work<T> work) {
    Map<Boolean, List<T>> large =
        files.stream()
            .collect(Collectors.partitioningBy(file -> size.applyAsLong(file) >= Units.MB));
    large.forEach(
        (isLarge, group) -> forEach(group, Math.min(isLarge ? 4 : 32, group.size()), work));
  }
}
