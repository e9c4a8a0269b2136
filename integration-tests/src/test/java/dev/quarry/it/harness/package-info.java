/** Real clusters and commands for tests, all run through the launcher as a user would. */
@NullMarked
package dev.quarry.it.harness;

import org.jspecify.annotations.NullMarked;
