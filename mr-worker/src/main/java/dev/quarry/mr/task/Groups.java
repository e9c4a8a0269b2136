package dev.quarry.mr.task;

import static com.google.common.base.Preconditions.checkState;

import dev.quarry.mr.Bytes;
import dev.quarry.mr.BytesBuilder;
import dev.quarry.mr.Codec;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.sort.Records;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Cuts sorted records into groups of equal keys, and streams the current group's values. */
@SuppressWarnings("IterableAndIterator") // One object serves all groups, and refuses a second pass.
final class Groups<V> implements Iterable<V>, Iterator<V> {
  private enum Cursor {
    /** On a record that has been handed out, or before the first. */
    SPENT,
    /** On the current group's next value. */
    IN_GROUP,
    /** On the first record of the next group. */
    PAST_GROUP,
    AT_END
  }

  private final Records records;
  private final Codec<V> values;
  private final @Nullable Comparator<Bytes> grouping;
  private final JobContext context;
  private final BytesBuilder keyCopy = new BytesBuilder();
  private Bytes key = new Bytes();
  private Cursor cursor;
  private boolean iterated;
  private @Nullable IOException readFailure;

  Groups(Records records, Codec<V> values, @Nullable Comparator<Bytes> grouping, JobContext context)
      throws IOException {
    this.records = records;
    this.values = values;
    this.grouping = grouping;
    this.context = context;
    this.cursor = records.next() ? Cursor.PAST_GROUP : Cursor.AT_END;
  }

  /** Moves on, past any values that the reducer left. Returns false at the end. */
  boolean nextGroup() throws IOException {
    rethrowReadFailure();
    while (hasNext()) {
      cursor = Cursor.SPENT;
    }
    if (cursor == Cursor.AT_END) {
      return false;
    }
    key = keyCopy.clear().append(records.key()).view();
    cursor = Cursor.IN_GROUP;
    iterated = false;
    return true;
  }

  /** The current group's first key. */
  Bytes key() {
    return key;
  }

  /** Throws if reading failed, even though the reducer may have swallowed or wrapped that. */
  void rethrowReadFailure() throws IOException {
    if (readFailure != null) {
      throw readFailure;
    }
  }

  @Override
  public Iterator<V> iterator() {
    checkState(!iterated, "a key's values can be iterated only once");
    iterated = true;
    return this;
  }

  @Override
  public boolean hasNext() {
    if (cursor == Cursor.SPENT) {
      cursor = advance();
    }
    return cursor == Cursor.IN_GROUP;
  }

  @Override
  public V next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    cursor = Cursor.SPENT;
    return values.decode(records.value());
  }

  private Cursor advance() {
    context.progress();
    try {
      if (!records.next()) {
        return Cursor.AT_END;
      }
    } catch (IOException e) {
      readFailure = e;
      throw new UncheckedIOException(e);
    }
    Bytes next = records.key();
    boolean same = grouping == null ? key.equals(next) : grouping.compare(key, next) == 0;
    return same ? Cursor.IN_GROUP : Cursor.PAST_GROUP;
  }
}
