package dev.quarry.mr.format;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.settings.Units;
import dev.quarry.gfs.FileExtent;
import dev.quarry.gfs.FileStatus;
import dev.quarry.mr.Split;
import dev.quarry.mr.Storage;
import dev.quarry.mr.protocol.JobLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Finds a job's input files, and cuts them into splits along the edges of their chunks. */
final class FileSplits {
  /** Unless a size is asked for, a split is one chunk, within these bounds. */
  private static final long DEFAULT_MIN = Units.MB;

  private static final long DEFAULT_MAX = 64L * Units.MB;

  private FileSplits() {}

  /** Expands globs and folders. In a folder, names that start with a dot or _ are left out. */
  static List<FileStatus> files(Storage storage, List<String> patterns) {
    List<FileStatus> files = new ArrayList<>();
    for (String pattern : patterns) {
      List<FileStatus> matches = storage.glob(pattern);
      if (matches.isEmpty()) {
        throw new QuarryException(ErrorCode.NOT_FOUND, "the input " + pattern + " does not exist");
      }
      matches.forEach(match -> collect(storage, match, files));
    }
    return files;
  }

  static List<Split> cut(Storage storage, List<FileStatus> files, OptionalLong size) {
    List<Split> splits = new ArrayList<>();
    for (FileStatus file : files) {
      if (file.length() > 0) {
        cut(file, storage.locate(file.path()), size, splits);
      }
    }
    return splits;
  }

  private static void collect(Storage storage, FileStatus entry, List<FileStatus> files) {
    if (!entry.isFolder()) {
      files.add(entry);
      return;
    }
    for (FileStatus child : storage.list(entry.path())) {
      if (!child.name().startsWith(".") && !child.name().startsWith("_")) {
        collect(storage, child, files);
      }
    }
  }

  /** Joins short extents until they are worth a split, and cuts long ones into equal pieces. */
  private static void cut(
      FileStatus file, List<FileExtent> extents, OptionalLong size, List<Split> splits) {
    long min = size.orElse(DEFAULT_MIN);
    long max = size.orElse(DEFAULT_MAX);
    for (int first = 0, last; first < extents.size(); first = last + 1) {
      long start = extents.get(first).offset();
      last = first;
      while (last + 1 < extents.size()
          && endOf(extents.get(last)) - start < min
          && endOf(extents.get(last + 1)) - start <= max) {
        last++;
      }
      long end = Math.min(endOf(extents.get(last)), file.length());
      List<NodeInfo> nodes = holders(extents.subList(first, last + 1));
      while (start < end) {
        long pieces = (end - start - 1) / max + 1;
        JobLimits.checkMaps(splits.size() + pieces);
        long stop = start + (end - start) / pieces;
        splits.add(
            new FileRange(file.path(), file.id(), file.length(), start, stop).toSplit(nodes));
        start = stop;
      }
    }
  }

  /** The nodes that hold nearly as much of the extents as any does. */
  private static List<NodeInfo> holders(List<FileExtent> extents) {
    Map<NodeInfo, Long> held = new LinkedHashMap<>();
    for (FileExtent extent : extents) {
      extent.nodes().forEach(node -> held.merge(node, extent.length(), Long::sum));
    }
    long most = held.isEmpty() ? 0 : Collections.max(held.values());
    held.values().removeIf(bytes -> bytes < most - most / 4);
    return List.copyOf(held.keySet());
  }

  private static long endOf(FileExtent extent) {
    return extent.offset() + extent.length();
  }
}
