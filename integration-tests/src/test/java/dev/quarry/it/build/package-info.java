/** Checks of the project's structure and of what it ships. */
@NullMarked
package dev.quarry.it.build;

import org.jspecify.annotations.NullMarked;
