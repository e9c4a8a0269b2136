/** Submits jobs to a cluster, and follows them. */
@NullMarked
package dev.quarry.mr.client;

import org.jspecify.annotations.NullMarked;
