/** Errors and the small helpers that every module uses. */
@NullMarked
package dev.quarry.common;

import org.jspecify.annotations.NullMarked;
