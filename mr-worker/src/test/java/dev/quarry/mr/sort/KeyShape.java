package dev.quarry.mr.sort;

import dev.quarry.mr.Bytes;
import java.util.Random;

/** Kinds of keys that trouble sorts and hash tables. */
enum KeyShape {
  RANDOM,
  FEW_AND_SHORT,
  ALL_EQUAL,
  LONG_COMMON_PREFIX,
  PREFIXES_OF_EACH_OTHER,
  SOME_HUGE;

  private static final byte[] EDGES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};

  Bytes next(Random random) {
    byte[] key =
        switch (this) {
          case RANDOM -> fill(random, random.nextInt(24), 0);
          case FEW_AND_SHORT -> edges(random, random.nextInt(7), 0);
          case ALL_EQUAL -> new byte[20];
          case LONG_COMMON_PREFIX -> edges(random, 130 + random.nextInt(6), 130);
          case PREFIXES_OF_EACH_OTHER -> new byte[random.nextInt(200)];
          case SOME_HUGE -> fill(random, random.nextInt(random.nextInt(500) == 0 ? 400_000 : 9), 0);
        };
    // Bytes beyond a key's end must make no difference.
    byte[] array = fill(random, key.length + random.nextInt(20), key.length);
    System.arraycopy(key, 0, array, 0, key.length);
    return new Bytes().set(array, 0, key.length);
  }

  private static byte[] fill(Random random, int length, int from) {
    byte[] bytes = new byte[length];
    for (int i = from; i < length; i++) {
      bytes[i] = (byte) random.nextInt();
    }
    return bytes;
  }

  private static byte[] edges(Random random, int length, int from) {
    byte[] bytes = new byte[length];
    for (int i = from; i < length; i++) {
      bytes[i] = EDGES[random.nextInt(EDGES.length)];
    }
    return bytes;
  }
}
