/** The cluster's own members, users and certificates. */
@NullMarked
package dev.quarry.consensus.cluster;

import org.jspecify.annotations.NullMarked;
