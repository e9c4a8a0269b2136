package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A hash table from byte strings to one long each, in a single array.
 *
 * <p>A slot is three longs: head, tail and value. A key of up to 15 bytes lies in the head and tail
 * themselves, with its length plus one in the tail's top byte, so that finding it reads nothing
 * else. A longer key has its hash in the head, and in the tail the sign bit and an arena address. A
 * tail of zero marks a free slot.
 */
final class KeyTable {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int SLOT = 3;
  private static final int INLINE = 2 * Long.BYTES;
  private static final int LENGTH_SHIFT = Long.SIZE - 8;
  private static final int MIN_BITS = 10;
  private static final Bytes EMPTY = new Bytes();

  /** For each length, the bits of the head and of the tail that belong to the key. */
  private static final long[] MASKS = new long[2 * INLINE];

  static {
    for (int length = 0; length < INLINE; length++) {
      MASKS[2 * length] = length < Long.BYTES ? (1L << (8 * length)) - 1 : -1;
      MASKS[2 * length + 1] = length > Long.BYTES ? (1L << (8 * (length - Long.BYTES))) - 1 : 0;
    }
  }

  private final Arena longKeys;
  private final int maxBits;
  private final byte[] padded = new byte[INLINE];
  private final Bytes stored = new Bytes();
  private final Bytes ignored = new Bytes();
  private long[] slots = new long[SLOT << MIN_BITS];
  private int bits = MIN_BITS;
  private int size;

  /** The slots take at most about {@code budget} bytes. */
  KeyTable(Arena longKeys, long budget) {
    this.longKeys = longKeys;
    this.maxBits = Math.max(MIN_BITS, 63 - Long.numberOfLeadingZeros(budget / (SLOT * Long.BYTES)));
  }

  /** Returns the slot of a short key that is present, or -1, which {@link #insert} can settle. */
  int findQuickly(Bytes key) {
    byte[] array = key.array();
    int offset = key.offset();
    int length = key.length();
    if (length >= INLINE || offset > array.length - INLINE) {
      return -1;
    }
    long head = head(array, offset, length);
    long tail = tail(array, offset, length);
    int slot = probe(head, tail);
    return slots[slot + 1] == 0 ? -1 : slot;
  }

  /** Returns the key's slot, adding it with the value zero if need be. The table must have room. */
  int insert(Bytes key) {
    if (size >= (1 << bits) / 4 && bits < maxBits) {
      grow();
    }
    int length = key.length();
    if (length >= INLINE) {
      return insertLong(key);
    }
    System.arraycopy(key.array(), key.offset(), padded, 0, length);
    long head = head(padded, 0, length);
    long tail = tail(padded, 0, length);
    int slot = probe(head, tail);
    return slots[slot + 1] == 0 ? occupy(slot, head, tail) : slot;
  }

  boolean isFull() {
    return size >= (1 << maxBits) / 2;
  }

  int size() {
    return size;
  }

  long value(int slot) {
    return slots[slot + 2];
  }

  void setValue(int slot, long value) {
    slots[slot + 2] = value;
  }

  /** Takes a key and its value. */
  interface Visitor {
    void visit(Bytes key, long value) throws IOException;
  }

  /** Visits every key and empties the table, but not its arena. */
  void drain(Visitor visitor) throws IOException {
    for (int slot = 0; slot < slots.length; slot += SLOT) {
      long tail = slots[slot + 1];
      if (tail < 0) {
        longKeys.read((int) tail, stored, ignored);
        visitor.visit(stored, value(slot));
      } else if (tail > 0) {
        WORD.set(padded, 0, slots[slot]);
        WORD.set(padded, Long.BYTES, tail);
        visitor.visit(stored.set(padded, 0, (int) (tail >>> LENGTH_SHIFT) - 1), value(slot));
      }
    }
    Arrays.fill(slots, 0);
    size = 0;
  }

  private static long head(byte[] array, int offset, int length) {
    return (long) WORD.get(array, offset) & MASKS[2 * length];
  }

  private static long tail(byte[] array, int offset, int length) {
    long bytes = (long) WORD.get(array, offset + Long.BYTES) & MASKS[2 * length + 1];
    return bytes | (length + 1L) << LENGTH_SHIFT;
  }

  /** Returns the slot with this head and tail, or the free one where they belong. */
  private int probe(long head, long tail) {
    long[] table = slots;
    int slot = home(head, Math.max(tail, 0));
    while (((table[slot] ^ head) | (table[slot + 1] ^ tail)) != 0 && table[slot + 1] != 0) {
      slot = after(slot);
    }
    return slot;
  }

  private int insertLong(Bytes key) {
    long head = key.hashCode();
    int slot = home(head, 0);
    for (; slots[slot + 1] != 0; slot = after(slot)) {
      if (slots[slot] == head && slots[slot + 1] < 0) {
        longKeys.read((int) slots[slot + 1], stored, ignored);
        if (stored.equals(key)) {
          return slot;
        }
      }
    }
    return occupy(slot, head, Long.MIN_VALUE | longKeys.add(key, EMPTY));
  }

  private int occupy(int slot, long head, long tail) {
    slots[slot] = head;
    slots[slot + 1] = tail;
    size++;
    return slot;
  }

  private int home(long head, long tail) {
    long mixed = (head ^ Long.rotateLeft(tail * 0xc2b2ae3d27d4eb4fL, 29)) * 0x9e3779b97f4a7c15L;
    return SLOT * (int) (mixed >>> (Long.SIZE - bits));
  }

  private int after(int slot) {
    return slot + SLOT == slots.length ? 0 : slot + SLOT;
  }

  private void grow() {
    long[] old = slots;
    bits = Math.min(bits + 2, maxBits);
    slots = new long[SLOT << bits];
    for (int slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + 1] != 0) {
        System.arraycopy(old, slot, slots, probe(old[slot], old[slot + 1]), SLOT);
      }
    }
  }
}
