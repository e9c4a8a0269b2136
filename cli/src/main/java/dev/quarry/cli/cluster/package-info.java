/** The commands that run, inspect and configure clusters and their nodes. */
@NullMarked
package dev.quarry.cli.cluster;

import org.jspecify.annotations.NullMarked;
