package dev.quarry.lock.server;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.proto.Nothing;
import dev.quarry.consensus.Family;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.View;
import dev.quarry.lock.proto.Hold;
import dev.quarry.lock.proto.Metadata;
import dev.quarry.lock.server.proto.StoredChange;
import dev.quarry.lock.server.proto.StoredContent;
import dev.quarry.lock.server.proto.StoredDelay;
import dev.quarry.lock.server.proto.StoredHeader;
import dev.quarry.lock.server.proto.StoredSession;
import dev.quarry.lock.server.proto.StoredWatch;
import java.util.List;

/** The lock service's tables, described in docs/formats/locks.md. */
final class Tables {
  static final Table<StoredHeader> HEADER = table('v', StoredHeader.parser());
  static final Table<Metadata> ENTRIES = table('n', Metadata.parser());
  static final Table<StoredContent> CONTENTS = table('c', StoredContent.parser());
  static final Table<StoredSession> SESSIONS = table('s', StoredSession.parser());
  static final Table<Nothing> EPHEMERAL_FILES = table('e', Nothing.parser());
  static final Table<Hold> HOLDS = table('h', Hold.parser());
  static final Table<StoredDelay> DELAYS = table('d', StoredDelay.parser());
  static final Table<StoredWatch> WATCHES = table('w', StoredWatch.parser());
  static final Table<StoredChange> CHANGES = table('j', StoredChange.parser());

  private Tables() {}

  static <V extends MessageLite> List<Row<V>> all(View view, Table<V> table) {
    return view.scan(table, Key.EMPTY, Integer.MAX_VALUE);
  }

  private static <V extends MessageLite> Table<V> table(char tag, Parser<V> parser) {
    return new Table<>(Family.LOCKS, tag, parser);
  }
}
