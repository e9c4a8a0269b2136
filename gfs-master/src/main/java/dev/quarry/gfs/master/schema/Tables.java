package dev.quarry.gfs.master.schema;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.consensus.Family;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.gfs.proto.Extent;

/** The GFS master's tables, each with its key. */
public final class Tables {
  /** Inode. */
  public static final Table<Inode> INODES = table('i', Inode.parser());

  /** Parent's inode, name. */
  public static final Table<Link> LINKS = table('n', Link.parser());

  /** Folder's inode. */
  public static final Table<Usage> USAGE = table('u', Usage.parser());

  /** File's inode, offset of the extent's end. */
  public static final Table<Extent> EXTENTS = table('e', Extent.parser());

  /** Chunk. */
  public static final Table<Chunk> CHUNKS = table('c', Chunk.parser());

  /** Chunk that is open or held by a session. */
  public static final Table<Nothing> ACTIVE_CHUNKS = table('a', Nothing.parser());

  /** Chunk that is sealed, and that nothing refers to. */
  public static final Table<Nothing> GARBAGE = table('g', Nothing.parser());

  /** Inode that a session is writing. */
  public static final Table<Nothing> OPEN_FILES = table('o', Nothing.parser());

  /** Inode that is being removed. */
  public static final Table<Doomed> DOOMED = table('d', Doomed.parser());

  /** Path, a NUL, and a number that falls with time. */
  public static final Table<Trashed> TRASH = table('t', Trashed.parser());

  /** File's inode, the user's key. */
  public static final Table<AppendKey> APPEND_KEYS = table('k', AppendKey.parser());

  /** Chunkserver's name. */
  public static final Table<Member> MEMBERS = table('m', Member.parser());

  /** The names in {@link Ids}, and {@code format}. */
  public static final Table<Count> COUNTS = table('#', Count.parser());

  private static final Key FORMAT_KEY = Key.of("format");
  private static final int FORMAT = 1;

  private Tables() {}

  /** Stamps an empty store and returns true. Refuses one that a later release has written. */
  public static boolean initialize(Transaction tx) {
    Count format = tx.get(COUNTS, FORMAT_KEY);
    if (format == null) {
      tx.put(COUNTS, FORMAT_KEY, Count.newBuilder().setValue(FORMAT).build());
    } else if (format.getValue() != FORMAT) {
      throw new QuarryException(
          ErrorCode.UNSUPPORTED,
          "the namespace has format " + format.getValue() + ", which needs a newer Quarry");
    }
    return format == null;
  }

  /** Adds an id to a table that is a set, or removes it. */
  public static void mark(Transaction tx, Table<Nothing> set, long id, boolean member) {
    if (member) {
      tx.put(set, Key.of(id), Nothing.getDefaultInstance());
    } else {
      tx.delete(set, Key.of(id));
    }
  }

  private static <V extends MessageLite> Table<V> table(char tag, Parser<V> parser) {
    return new Table<>(Family.GFS, tag, parser);
  }
}
