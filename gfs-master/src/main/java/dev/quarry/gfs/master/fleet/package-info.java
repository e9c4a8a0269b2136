/**
 * What the leader knows of its chunkservers, and what it decides for them. None of it is logged: a
 * new leader rebuilds it from reports. It does no I/O, is given its clock and its randomness, and
 * is guarded by the store's lock.
 */
@NullMarked
package dev.quarry.gfs.master.fleet;

import org.jspecify.annotations.NullMarked;
