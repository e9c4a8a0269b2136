/** The cluster's own members and users. */
@NullMarked
package dev.quarry.consensus.cluster;

import org.jspecify.annotations.NullMarked;
