package dev.quarry.mr.sort;

import java.nio.file.Path;

/** Where a sorted run of checksummed blocks lies in a local file. */
public record Run(Path file, long offset, long length) {}
