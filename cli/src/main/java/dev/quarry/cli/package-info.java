/** The {@code quarry} command. */
@NullMarked
package dev.quarry.cli;

import org.jspecify.annotations.NullMarked;
