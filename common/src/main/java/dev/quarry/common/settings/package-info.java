/** Typed settings, and sizes and durations as people write them. */
@NullMarked
package dev.quarry.common.settings;

import org.jspecify.annotations.NullMarked;
