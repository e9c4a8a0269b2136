/** The {@code quarry fs} commands. */
@NullMarked
package dev.quarry.cli.fs;

import org.jspecify.annotations.NullMarked;
