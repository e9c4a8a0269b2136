/** Moves bytes between a client and chunkservers. Not for users' programs. */
@NullMarked
package dev.quarry.gfs.data;

import org.jspecify.annotations.NullMarked;
