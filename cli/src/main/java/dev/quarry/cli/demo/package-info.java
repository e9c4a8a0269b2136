/** The {@code demo} command. */
@NullMarked
package dev.quarry.cli.demo;

import org.jspecify.annotations.NullMarked;
