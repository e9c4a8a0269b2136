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
  static final int SLOT = 3;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int INLINE = 2 * Long.BYTES;
  private static final int LENGTH_SHIFT = Long.SIZE - 8;
  private static final int MIN_BITS = 12;
  private static final Bytes EMPTY = new Bytes();

  /** For each length, the bits of the head and of the tail that belong to the key. */
  private static final long[] MASKS = new long[2 * INLINE];

  static {
    for (int length = 0; length < INLINE; length++) {
      MASKS[2 * length] = length < Long.BYTES ? (1L << (8 * length)) - 1 : -1;
      MASKS[2 * length + 1] = length > Long.BYTES ? (1L << (8 * (length - Long.BYTES))) - 1 : 0;
    }
  }

  private final Memory memory;
  private final Arena longKeys;
  private final int maxBits;
  private final byte[] padded = new byte[INLINE];
  private final Bytes stored = new Bytes();
  private final Bytes ignored = new Bytes();
  private long[] slots;
  private int bits = MIN_BITS;
  private int size;

  /** The slots take at most about {@code budget} bytes. */
  KeyTable(Memory memory, Arena longKeys, long budget) {
    this.memory = memory;
    this.slots = memory.takeTable(SLOT << MIN_BITS);
    this.longKeys = longKeys;
    this.maxBits = Math.max(MIN_BITS, 63 - Long.numberOfLeadingZeros(budget / (SLOT * Long.BYTES)));
  }

  /** Whether the key fits a head and a tail, and its array is long enough to read those whole. */
  static boolean isPackable(Bytes key) {
    return key.length() < INLINE && key.offset() <= key.array().length - INLINE;
  }

  static long head(Bytes packable) {
    return (long) WORD.get(packable.array(), packable.offset()) & MASKS[2 * packable.length()];
  }

  static long tail(Bytes packable) {
    int length = packable.length();
    long word = (long) WORD.get(packable.array(), packable.offset() + Long.BYTES);
    return (word & MASKS[2 * length + 1]) | ((length + 1L) << LENGTH_SHIFT);
  }

  /** Returns the key with this head and tail, valid until the table is next used. */
  Bytes unpack(long head, long tail) {
    WORD.set(padded, 0, head);
    WORD.set(padded, Long.BYTES, tail);
    return stored.set(padded, 0, (int) (tail >>> LENGTH_SHIFT) - 1);
  }

  /**
   * Takes entries that are laid out like slots, and adds each one's value to its key's. Those whose
   * keys are absent move to the front of the array. Returns where they end.
   */
  int addToPresent(long[] entries, int end) {
    long[] table = slots;
    int absent = 0;
    for (int at = 0; at < end; at += SLOT) {
      int slot = probe(entries[at], entries[at + 1]);
      if (table[slot + 1] != 0) {
        table[slot + 2] = Math.addExact(table[slot + 2], entries[at + 2]);
      } else {
        entries[absent] = entries[at];
        entries[absent + 1] = entries[at + 1];
        entries[absent + 2] = entries[at + 2];
        absent += SLOT;
      }
    }
    return absent;
  }

  /** Returns the key's slot, adding it with the value zero if need be. The table must have room. */
  int insert(Bytes key) {
    if (size >= (1 << bits) / 3 && bits < maxBits) {
      grow();
    }
    int length = key.length();
    if (length >= INLINE) {
      return insertLong(key);
    }
    System.arraycopy(key.array(), key.offset(), padded, 0, length);
    long head = head(stored.set(padded, 0, length));
    long tail = tail(stored);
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
        visitor.visit(unpack(slots[slot], tail), value(slot));
      }
    }
    Arrays.fill(slots, 0);
    size = 0;
  }

  /** Leaves the slots to a later table. This one must not be used again. */
  void release() {
    memory.give(slots);
  }

  /** Returns the slot with this head and tail, or the free one where they belong. */
  private int probe(long head, long tail) {
    long[] table = slots;
    int slot = home(head, tail);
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
    bits++;
    slots = memory.takeTable(SLOT << bits);
    for (int slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + 1] != 0) {
        int free = home(old[slot], Math.max(old[slot + 1], 0));
        while (slots[free + 1] != 0) {
          free = after(free);
        }
        System.arraycopy(old, slot, slots, free, SLOT);
      }
    }
    memory.give(old);
  }
}
