/** The {@code quarry lock} commands. */
@NullMarked
package dev.quarry.cli.lock;

import org.jspecify.annotations.NullMarked;
