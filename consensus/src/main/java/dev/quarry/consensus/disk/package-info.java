/** A master's RocksDB database and its checkpoints. */
@NullMarked
package dev.quarry.consensus.disk;

import org.jspecify.annotations.NullMarked;
