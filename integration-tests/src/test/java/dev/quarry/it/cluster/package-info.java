/** Clusters as an operator sees them: starting, stopping, users and fail-over. */
@NullMarked
package dev.quarry.it.cluster;

import org.jspecify.annotations.NullMarked;
