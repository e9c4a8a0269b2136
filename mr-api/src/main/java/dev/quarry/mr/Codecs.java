package dev.quarry.mr;

/** Codecs for the common types. All of them preserve order. */
public final class Codecs {
  /** Bytes as they are. */
  public static final Codec<Bytes> BYTES =
      new Codec<>() {
        @Override
        public Bytes encode(Bytes value, BytesBuilder scratch) {
          return value;
        }

        @Override
        public Bytes decode(Bytes bytes) {
          return bytes;
        }
      };

  /** Text in UTF-8, ordered by code point. */
  public static final Codec<String> STRING =
      new Codec<>() {
        @Override
        public Bytes encode(String value, BytesBuilder scratch) {
          return Bytes.of(value);
        }

        @Override
        public String decode(Bytes bytes) {
          return bytes.toString();
        }
      };

  /** Eight bytes, big-endian, with the sign bit flipped. */
  public static final Codec<Long> LONG =
      new Codec<>() {
        @Override
        public Bytes encode(Long value, BytesBuilder scratch) {
          return scratch.appendLong(value ^ Long.MIN_VALUE).view();
        }

        @Override
        public Long decode(Bytes bytes) {
          long word = ByteSearch.word(bytes.array(), bytes.offset());
          return Long.reverseBytes(word) ^ Long.MIN_VALUE;
        }
      };

  /** Eight bytes, ordered as by {@link Double#compare}. */
  public static final Codec<Double> DOUBLE =
      new Codec<>() {
        @Override
        public Bytes encode(Double value, BytesBuilder scratch) {
          return LONG.encode(mirrorNegatives(Double.doubleToLongBits(value)), scratch);
        }

        @Override
        public Double decode(Bytes bytes) {
          return Double.longBitsToDouble(mirrorNegatives(LONG.decode(bytes)));
        }

        private long mirrorNegatives(long bits) {
          return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        }
      };

  /** No bytes at all. */
  public static final Codec<None> NONE =
      new Codec<>() {
        @Override
        public Bytes encode(None value, BytesBuilder scratch) {
          return scratch.view();
        }

        @Override
        public None decode(Bytes bytes) {
          return None.NONE;
        }
      };

  private Codecs() {}
}
