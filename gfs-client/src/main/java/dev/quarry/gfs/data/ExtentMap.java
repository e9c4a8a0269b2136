package dev.quarry.gfs.data;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.gfs.proto.EntryInfo;
import dev.quarry.gfs.proto.Extent;
import dev.quarry.gfs.proto.LocateReply;
import dev.quarry.gfs.proto.LocateRequest;
import dev.quarry.gfs.proto.LocatedExtent;
import dev.quarry.gfs.wire.MasterProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The extents of one file that is being read, fetched a page at a time. Thread-safe. */
public final class ExtentMap {
  private static final int MAX_KEPT = 65_536;

  private final Masters masters;
  private final String path;
  private final NavigableMap<Long, LocatedExtent> extents = new TreeMap<>();
  private final long fileId;
  private volatile long length;

  public ExtentMap(Masters masters, String path) {
    this.masters = masters;
    this.path = path;
    LocateReply first = locate(0);
    this.fileId = first.getFile().getId();
    this.length = absorb(first, true);
  }

  public String path() {
    return path;
  }

  /** The file's length when it was opened or last {@linkplain #refresh refreshed}. */
  public long length() {
    return length;
  }

  /** Takes in what has been appended to the file, or cut off it. */
  public synchronized long refresh() {
    extents.clear();
    length = absorb(relocate(Math.max(0, length - 1)), true);
    return length;
  }

  /** Forgets where the chunks were, so that the master is asked again. */
  public synchronized void forget() {
    extents.clear();
  }

  /** The extent that holds a byte of the file. */
  public synchronized LocatedExtent at(long offset) {
    LocatedExtent extent = known(offset);
    if (extent == null) {
      LocateReply page = relocate(offset);
      absorb(page, offset >= page.getFile().getLength());
      extent = known(offset);
    }
    if (extent == null) {
      throw changed("truncated");
    }
    return extent;
  }

  public List<LocatedExtent> all() {
    List<LocatedExtent> all = new ArrayList<>();
    for (long offset = 0; offset < length; ) {
      LocatedExtent extent = at(offset);
      all.add(extent);
      offset = extent.getFileOffset() + extent.getExtent().getLength();
    }
    return all;
  }

  private @Nullable LocatedExtent known(long offset) {
    Map.Entry<Long, LocatedExtent> floor = extents.floorEntry(offset);
    return floor != null && offset < floor.getKey() + floor.getValue().getExtent().getLength()
        ? floor.getValue()
        : null;
  }

  private LocateReply locate(long offset) {
    return masters.call(
        MasterProtocol.LOCATE, LocateRequest.newBuilder().setPath(path).setOffset(offset).build());
  }

  private LocateReply relocate(long offset) {
    LocateReply page = locate(offset);
    if (page.getFile().getId() != fileId) {
      throw changed("replaced");
    }
    return page;
  }

  /** Keeps a page's extents and, if asked, the tail. Returns the length that these add up to. */
  private long absorb(LocateReply page, boolean withTail) {
    if (extents.size() > MAX_KEPT) {
      extents.clear();
    }
    page.getExtentsList().forEach(extent -> extents.put(extent.getFileOffset(), extent));
    EntryInfo info = page.getFile();
    if (!withTail || !info.hasTail()) {
      return info.getLength();
    }
    long visible;
    try {
      visible = Tails.length(masters, info.getTail());
    } catch (QuarryException e) {
      throw e.during(path);
    }
    extents.put(
        info.getLength(),
        LocatedExtent.newBuilder()
            .setFileOffset(info.getLength())
            .setExtent(Extent.newBuilder().setChunk(info.getTail().getId()).setLength(visible))
            .setChunk(info.getTail())
            .build());
    return info.getLength() + visible;
  }

  private QuarryException changed(String how) {
    return new QuarryException(
        ErrorCode.PRECONDITION_FAILED, path + " was " + how + " while it was being read");
  }
}
