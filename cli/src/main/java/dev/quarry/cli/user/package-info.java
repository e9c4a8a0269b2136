/** The commands that manage users and their tokens. */
@NullMarked
package dev.quarry.cli.user;

import org.jspecify.annotations.NullMarked;
