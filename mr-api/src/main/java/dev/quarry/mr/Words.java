package dev.quarry.mr;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** Iterates over the words in a range of bytes. */
final class Words implements Iterator<Bytes> {
  private final Bytes word = new Bytes();
  private final byte[] array;
  private final int end;
  private int position;

  Words(byte[] array, int start, int end) {
    this.array = array;
    this.position = start;
    this.end = end;
  }

  @Override
  public boolean hasNext() {
    while (position < end && ByteSearch.isSpace(array[position])) {
      position++;
    }
    return position < end;
  }

  @Override
  public Bytes next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int start = position;
    int stop = ByteSearch.findSpace(array, start, end);
    position = stop + 1;
    return word.set(array, start, stop - start);
  }
}
