package dev.quarry.gfs.master.fleet;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongLongHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;

/**
 * Which servers hold each sealed chunk. This is all that the master keeps in memory for a chunk:
 * its id, and one more long with up to three servers' slots.
 */
final class Locations {
  static final int SHARDS = 256;
  private static final int SLOT_BITS = 21;
  static final int MAX_SLOTS = 1 << SLOT_BITS;
  private static final int PACKED_SLOTS = Long.SIZE / SLOT_BITS;

  private final Roster roster;

  /** In shards, so that neither growing a table nor going through one takes long. */
  private final LongLongHashMap[] shards = new LongLongHashMap[SHARDS];

  private final Map<Long, int[]> beyondThree = new HashMap<>();

  Locations(Roster roster) {
    this.roster = roster;
    Arrays.setAll(shards, shard -> new LongLongHashMap());
  }

  /** The servers with a replica, whether or not they are alive. */
  List<Server> holders(long chunk) {
    List<Server> holders = new ArrayList<>(PACKED_SLOTS);
    for (int slot : slots(chunk)) {
      Server server = roster.inSlot(slot);
      if (server != null) {
        holders.add(server);
      }
    }
    return holders;
  }

  /** Records that a server has a replica or has none, and returns how many servers have one. */
  int set(long chunk, Server server, boolean holds) {
    int[] slots = slots(chunk);
    int[] kept = new int[slots.length + 1];
    int count = 0;
    for (int slot : slots) {
      Server holder = roster.inSlot(slot);
      if (holder != null && !holder.equals(server)) {
        kept[count++] = slot;
      }
    }
    if (holds) {
      kept[count++] = server.slot;
    }
    store(chunk, kept, count);
    return count;
  }

  /**
   * Visits the chunks of a shard that have a replica in a slot of interest, and returns the shard's
   * size.
   */
  int search(int shard, IntPredicate interesting, LongConsumer visitor) {
    for (var entry : shards[shard]) {
      if (Arrays.stream(unpack(entry.key, entry.value)).anyMatch(interesting)) {
        visitor.accept(entry.key);
      }
    }
    return shards[shard].size();
  }

  private int[] slots(long chunk) {
    return unpack(chunk, shard(chunk).get(chunk));
  }

  private int[] unpack(long chunk, long packed) {
    if (packed < 0) {
      return requireNonNull(beyondThree.get(chunk));
    }
    int[] slots =
        new int[(Long.SIZE - Long.numberOfLeadingZeros(packed) + SLOT_BITS - 1) / SLOT_BITS];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = (int) (packed >> (i * SLOT_BITS)) & (MAX_SLOTS - 1);
    }
    return slots;
  }

  private void store(long chunk, int[] slots, int count) {
    if (count > PACKED_SLOTS) {
      beyondThree.put(chunk, Arrays.copyOf(slots, count));
      shard(chunk).put(chunk, -1);
      return;
    }
    long packed = 0;
    for (int i = 0; i < count; i++) {
      packed |= (long) slots[i] << (i * SLOT_BITS);
    }
    long before = count == 0 ? shard(chunk).remove(chunk) : shard(chunk).put(chunk, packed);
    if (before < 0) {
      beyondThree.remove(chunk);
    }
  }

  private LongLongHashMap shard(long chunk) {
    return shards[(int) chunk & (SHARDS - 1)];
  }
}
