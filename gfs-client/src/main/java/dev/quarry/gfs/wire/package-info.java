/** What clients, chunkservers and the master agree on. Not for users' programs. */
@NullMarked
package dev.quarry.gfs.wire;

import org.jspecify.annotations.NullMarked;
