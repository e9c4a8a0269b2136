/** The file API. Start at {@link dev.quarry.gfs.Gfs}. */
@NullMarked
package dev.quarry.gfs;

import org.jspecify.annotations.NullMarked;
