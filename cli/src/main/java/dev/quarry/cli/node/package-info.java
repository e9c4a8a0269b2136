/** A node: the roles that it runs, and the surroundings that it gives them. */
@NullMarked
package dev.quarry.cli.node;

import org.jspecify.annotations.NullMarked;
