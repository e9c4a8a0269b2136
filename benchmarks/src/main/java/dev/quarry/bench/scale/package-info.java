/** A real master, with simulated chunkservers that stand for far more data than a machine holds. */
@NullMarked
package dev.quarry.bench.scale;

import org.jspecify.annotations.NullMarked;
