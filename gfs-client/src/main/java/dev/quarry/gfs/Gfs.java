package dev.quarry.gfs;

import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.gfs.data.ExtentMap;
import dev.quarry.gfs.data.ExtentReader;
import dev.quarry.gfs.data.FileWriter;
import dev.quarry.gfs.data.Neighbourhood;
import dev.quarry.gfs.data.Packer;
import dev.quarry.gfs.data.RecordWriter;
import dev.quarry.gfs.data.Session;
import dev.quarry.gfs.proto.ConcatRequest;
import dev.quarry.gfs.proto.Destination;
import dev.quarry.gfs.proto.SetReplicationRequest;
import dev.quarry.gfs.proto.SnapshotRequest;
import dev.quarry.gfs.proto.StepReply;
import dev.quarry.gfs.proto.TruncateRequest;
import dev.quarry.gfs.proto.WriteReply;
import dev.quarry.gfs.wire.GfsLimits;
import dev.quarry.gfs.wire.GfsPaths;
import dev.quarry.gfs.wire.MasterProtocol;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A client of the file system. It is thread-safe, and a program needs only one.
 *
 * <p>Streams throw {@link IOException}. All else throws {@link QuarryException}, whose code says
 * what went wrong; {@link QuarryException#from} finds that code in a stream's exception too.
 */
public final class Gfs implements AutoCloseable {
  /**
   * Where a client stands.
   *
   * @param nearNode the address of a node to read from and write to first, or an empty string
   * @param directReads whether replicas on this host are read from their files, where allowed
   */
  public record Options(String nearNode, boolean directReads) {
    public static final Options DEFAULTS = new Options("", true);

    public Options near(String address) {
      return new Options(address, directReads);
    }

    public Options withDirectReads(boolean allowed) {
      return new Options(nearNode, allowed);
    }
  }

  private final Masters masters;
  private final boolean ownsMasters;
  private final Listings listings;
  private final Neighbourhood neighbourhood;
  private final Session session;
  private final Packer packer;

  /** Uses connections that stay the caller's to close. */
  public Gfs(Masters masters) {
    this(masters, Options.DEFAULTS);
  }

  /** Uses connections that stay the caller's to close. */
  public Gfs(Masters masters, Options options) {
    this(masters, options, false);
  }

  private Gfs(Masters masters, Options options, boolean ownsMasters) {
    this.masters = masters;
    this.ownsMasters = ownsMasters;
    this.listings = new Listings(masters);
    this.neighbourhood = new Neighbourhood(options.nearNode(), options.directReads());
    this.session = new Session(masters, neighbourhood);
    this.packer = new Packer(session);
  }

  /** Connects to the cluster that the command line would use. */
  public static Gfs connect() {
    return connect(Profile.load(Profile.defaultLocation()));
  }

  public static Gfs connect(Profile profile) {
    return connect(profile, Options.DEFAULTS);
  }

  public static Gfs connect(Profile profile, Options options) {
    return new Gfs(Masters.connect(profile), options, true);
  }

  public FileStatus stat(String path) {
    return listings.stat(path);
  }

  /** Like {@link #stat}, but empty if there is nothing at the path. */
  public Optional<FileStatus> find(String path) {
    return listings.find(path);
  }

  /** A folder's entries in the byte order of their names, fetched a page at a time. */
  public Iterable<FileStatus> list(String folder) {
    return listings.list(folder, "");
  }

  /** An entry and all below it, each folder before its entries. */
  public Iterable<FileStatus> walk(FileStatus top) {
    return listings.walk(top);
  }

  /** What matches a shell-style pattern. A name that exists literally is not a pattern. */
  public List<FileStatus> glob(String pattern) {
    return listings.glob(pattern);
  }

  /** Starts a set of changes to the namespace that take effect together. */
  public Batch batch() {
    return new Batch(masters);
  }

  public void mkdirs(String path) {
    batch().mkdirs(path).commit();
  }

  /** Moves a file or a tree in one step. The target must not exist, and its parent must. */
  public void rename(String source, String target) {
    batch().rename(source, target).commit();
  }

  /** Deletes for good; {@link Batch#trash} does not. Unless recursive, a folder must be empty. */
  public void delete(String path, boolean recursive) {
    batch().delete(path, recursive).commit();
  }

  public GfsOutputStream create(String path) {
    return create(path, CreateOptions.DEFAULTS);
  }

  /** Starts a file. It appears, with any missing parents, at the stream's first sync or close. */
  public GfsOutputStream create(String path, CreateOptions options) {
    return stream(path, options.toDestination());
  }

  /** Starts bytes that replace those at an offset of a file, in one step when the stream closes. */
  public GfsOutputStream overwriteAt(String path, long offset) {
    return stream(
        path,
        Destination.newBuilder().setSplice(Destination.Splice.newBuilder().setOffset(offset)));
  }

  /** Creates a file with this content. */
  public void write(String path, byte[] content) {
    writeAll(create(path), content);
  }

  /** Appends records to a file, which it creates if need be. */
  public Appender appender(String path) {
    return new Appender(new RecordWriter(masters, GfsPaths.normalize(path)));
  }

  /** Appends a record, and returns true, unless the file got one with this key in the last week. */
  public boolean appendOnce(String path, String key, byte[] record) {
    GfsLimits.check(record.length, GfsLimits.RECORD_BYTES, "bytes in a record");
    Destination.AppendOnce.Builder once = Destination.AppendOnce.newBuilder().setKey(key);
    return !writeAll(stream(path, Destination.newBuilder().setAppendOnce(once)), record)
        .getSkipped();
  }

  public GfsInputStream open(String path) {
    return new GfsInputStream(
        new ExtentMap(masters, GfsPaths.normalize(path)),
        new ExtentReader(masters.transport(), neighbourhood));
  }

  /** The content of a file that fits in an array. */
  public byte[] read(String path) {
    try (GfsInputStream in = open(path)) {
      GfsLimits.check(in.length(), Integer.MAX_VALUE - 8, "bytes of " + path + " in one array");
      byte[] content = new byte[(int) in.length()];
      in.readNBytes(content, 0, content.length);
      return content;
    } catch (IOException e) {
      throw QuarryException.from(e);
    }
  }

  /** A file's extents from first to last, with the nodes that hold them. */
  public List<FileExtent> locate(String path) {
    return new ExtentMap(masters, GfsPaths.normalize(path))
        .all().stream().map(FileExtent::of).toList();
  }

  /** Shortens a file. */
  public void truncate(String path, long length) {
    TruncateRequest request =
        TruncateRequest.newBuilder().setPath(GfsPaths.normalize(path)).setLength(length).build();
    boolean more = true;
    while (more) {
      more = masters.call(MasterProtocol.TRUNCATE, request).getMore();
    }
  }

  /**
   * In one step, moves the sources' bytes to the end of a file, which may be new, and removes them.
   */
  public void concat(String target, List<String> sources) {
    masters.call(
        MasterProtocol.CONCAT,
        ConcatRequest.newBuilder()
            .setTarget(GfsPaths.normalize(target))
            .addAllSources(sources.stream().map(GfsPaths::normalize).toList())
            .build());
  }

  /** Copies a file or a tree as it is at one moment, with its modes and times. No data moves. */
  public void snapshot(String source, String target, boolean replace) {
    copy(source, target, SnapshotRequest.newBuilder().setReplace(replace).setKeepAttributes(true));
  }

  /** Like {@link #snapshot}, but the copies are new files that are private to the caller. */
  public void copy(String source, String target, boolean replace) {
    copy(source, target, SnapshotRequest.newBuilder().setReplace(replace));
  }

  private void copy(String source, String target, SnapshotRequest.Builder request) {
    request.setSource(GfsPaths.normalize(source)).setTarget(GfsPaths.normalize(target));
    masters.call(MasterProtocol.SNAPSHOT, request.build());
  }

  /** Changes how many replicas a file should have. They are made or removed in the background. */
  public void setReplication(String path, int replication) {
    SetReplicationRequest.Builder request =
        SetReplicationRequest.newBuilder()
            .setPath(GfsPaths.normalize(path))
            .setReplication(replication);
    StepReply step;
    do {
      step = masters.call(MasterProtocol.SET_REPLICATION, request.build());
      request.setOffset(step.getOffset());
    } while (step.getMore());
  }

  /** The trash, the chunkservers and the health of files. */
  public GfsAdmin admin() {
    return new GfsAdmin(masters);
  }

  /** Streams that are still open are abandoned. */
  @Override
  public void close() {
    packer.close();
    session.close();
    if (ownsMasters) {
      masters.close();
    }
  }

  private GfsOutputStream stream(String path, Destination.Builder destination) {
    String normal = GfsPaths.normalize(path);
    return new GfsOutputStream(
        normal, new FileWriter(session, packer, destination.setPath(normal).build()));
  }

  private static WriteReply writeAll(GfsOutputStream out, byte[] content) {
    try {
      out.write(content);
      return out.finish();
    } catch (IOException e) {
      throw QuarryException.from(e);
    }
  }
}
