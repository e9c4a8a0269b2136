/** Keeps replicas as files on local disks, and serves, replicates and checks them. */
@NullMarked
package dev.quarry.gfs.chunkserver;

import org.jspecify.annotations.NullMarked;
