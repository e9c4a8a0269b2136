package dev.quarry.consensus;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import com.google.protobuf.MessageLite;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running transaction. It writes straight into the working set and keeps what undoes that. */
final class OpenTransaction implements Transaction {
  /** One write, and the uncommitted write that it covered up. */
  record Step(Key key, Write write, @Nullable Write covered) {}

  final List<Step> steps = new ArrayList<>();
  final List<Runnable> actions = new ArrayList<>();
  int bytes;

  /** The latest batch whose writes this transaction has seen, or 0. */
  long dependsOn;

  private final WorkingSet rows;
  private final long now;
  private boolean ended;

  OpenTransaction(WorkingSet rows, long now) {
    this.rows = rows;
    this.now = now;
  }

  @Override
  public <V extends MessageLite> @Nullable V get(Table<V> table, Key key) {
    checkRunning();
    Key stored = table.storedKey(key);
    Write write = rows.uncommitted.get(stored);
    MessageLite value = write == null ? rows.committedRow(table, stored) : observe(write);
    return value == null ? null : table.cast(value);
  }

  @Override
  public <V extends MessageLite> List<Row<V>> scan(
      Table<V> table, Key prefix, Key from, int limit) {
    checkRunning();
    Key start = table.scanStart(prefix, from);
    Key end = table.scanEnd(prefix);
    List<Row<V>> found = new ArrayList<>();
    if (limit <= 0 || start.compareTo(end) >= 0) {
      return found;
    }
    PeekingIterator<Map.Entry<Key, Write>> writes =
        Iterators.peekingIterator(rows.uncommitted.subMap(start, end).entrySet().iterator());
    Consumer<Key> takeWritesUpTo =
        last -> {
          while (found.size() < limit
              && writes.hasNext()
              && requireNonNull(writes.peek()).getKey().compareTo(last) <= 0) {
            Map.Entry<Key, Write> write = requireNonNull(writes.next());
            MessageLite value = observe(write.getValue());
            if (value != null) {
              found.add(table.row(write.getKey(), table.cast(value)));
            }
          }
        };
    rows.scanCommitted(
        start,
        end,
        (key, value) -> {
          takeWritesUpTo.accept(key);
          if (found.size() < limit && !rows.uncommitted.containsKey(key)) {
            found.add(table.row(key, table.parse(value)));
          }
          return found.size() < limit;
        });
    takeWritesUpTo.accept(end);
    return found;
  }

  @Override
  public <V extends MessageLite> void put(Table<V> table, Key key, V value) {
    write(table.storedKey(key), new Write(value));
  }

  @Override
  public void delete(Table<?> table, Key key) {
    write(table.storedKey(key), new Write(null));
  }

  @Override
  public void afterCommit(Runnable action) {
    checkRunning();
    actions.add(action);
  }

  @Override
  public long now() {
    return now;
  }

  void end() {
    ended = true;
  }

  /** Undoes the writes. What was read still counts, because a refusal reveals it. */
  void rollBack() {
    for (Step step : Lists.reverse(steps)) {
      if (step.covered() == null) {
        rows.uncommitted.remove(step.key());
      } else {
        rows.uncommitted.put(step.key(), step.covered());
      }
    }
    steps.clear();
    actions.clear();
    bytes = 0;
  }

  private void write(Key key, Write write) {
    checkRunning();
    Write covered = rows.uncommitted.put(key, write);
    steps.add(new Step(key, write, covered));
    bytes += write.bytes(key);
    if (covered != null && covered.sequence == 0) {
      bytes -= covered.bytes(key);
    }
    if (bytes > MAX_BYTES) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED,
          "one request may change at most " + (MAX_BYTES >> 20) + "MB of metadata; split it up");
    }
  }

  private @Nullable MessageLite observe(Write write) {
    dependsOn = Math.max(dependsOn, write.sequence);
    return write.value;
  }

  private void checkRunning() {
    checkState(!ended, "The transaction was used after its function returned");
  }
}
