package dev.quarry.consensus;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;

/** A sorted map from keys to messages of one type, told from its family's others by a tag. */
public final class Table<V extends MessageLite> {
  private final Key prefix;
  private final Parser<V> parser;

  /** The tag is an ASCII character that no other table of the family has. */
  public Table(Family family, char tag, Parser<V> parser) {
    checkArgument(tag < 128, "A table's tag must be ASCII: %s", tag);
    this.prefix = new Key(new byte[] {(byte) family.number, (byte) tag});
    this.parser = parser;
  }

  /** The key under which a row is stored, which is unique across all tables. */
  Key storedKey(Key key) {
    return prefix.plus(key.array());
  }

  /** The stored key at which a scan begins. */
  Key scanStart(Key keyPrefix, Key from) {
    return storedKey(from.compareTo(keyPrefix) > 0 ? from : keyPrefix);
  }

  /** The stored key before which a scan ends. */
  Key scanEnd(Key keyPrefix) {
    return storedKey(keyPrefix).prefixEnd();
  }

  Row<V> row(Key storedKey, V value) {
    return new Row<>(new Key(storedKey.bytesFrom(prefix.length())), value);
  }

  V parse(byte[] stored) {
    try {
      return parser.parseFrom(stored);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("Table " + prefix + " holds a row of another type", e);
    }
  }

  @SuppressWarnings("unchecked") // Only this table writes under its prefix.
  V cast(MessageLite value) {
    return (V) value;
  }
}
