/** The {@code job} commands. */
@NullMarked
package dev.quarry.cli.job;

import org.jspecify.annotations.NullMarked;
