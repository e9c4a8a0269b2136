/** The GFS master's services, which join the stored tree to the fleet of chunkservers. */
@NullMarked
package dev.quarry.gfs.master;

import org.jspecify.annotations.NullMarked;
