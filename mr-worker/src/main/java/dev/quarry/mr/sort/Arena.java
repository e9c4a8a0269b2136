package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.util.Arrays;

/** Records packed into pages, each known by an int address. A long record gets its own array. */
final class Arena {
  private static final int PAGE_BITS = 17;
  static final int PAGE_SIZE = 1 << PAGE_BITS;
  private static final int CACHE_LINE = 64;
  private static final byte[] NO_PAGE = {};

  private final Memory memory;
  private byte[][] pages = new byte[16][];
  private int pageCount;
  private byte[] current = NO_PAGE;
  private int currentAddress;
  private int used;
  private long bytes;

  Arena(Memory memory) {
    this.memory = memory;
  }

  /** Copies a record in, and returns its address. */
  int add(Bytes key, Bytes value) {
    int size = RecordLayout.size(key, value);
    if (size > current.length - used) {
      if (size > PAGE_SIZE / 2) {
        byte[] own = new byte[size];
        RecordLayout.write(own, 0, key, value);
        return register(own);
      }
      current = memory.takePage();
      currentAddress = register(current);
      used = 0;
    }
    int address = currentAddress + used;
    used = RecordLayout.write(current, used, key, value);
    return address;
  }

  /** Points the two views at a record. */
  void read(int address, Bytes key, Bytes value) {
    RecordLayout.read(pages[address >>> PAGE_BITS], address & (PAGE_SIZE - 1), key, value);
  }

  /** Reads two cache lines of a record, only to pull them into the processor's cache. */
  int touch(int address) {
    byte[] page = pages[address >>> PAGE_BITS];
    int at = address & (PAGE_SIZE - 1);
    return page[at] + page[Math.min(at + CACHE_LINE, page.length - 1)];
  }

  long bytes() {
    return bytes;
  }

  void clear() {
    for (int i = 0; i < pageCount; i++) {
      memory.give(pages[i]);
      pages[i] = NO_PAGE;
    }
    pageCount = 0;
    current = NO_PAGE;
    used = 0;
    bytes = 0;
  }

  private int register(byte[] page) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
    }
    pages[pageCount] = page;
    bytes += page.length;
    return pageCount++ << PAGE_BITS;
  }
}
