/** Carries maps' output from the workers that hold it to the reducers. */
@NullMarked
package dev.quarry.mr.shuffle;

import org.jspecify.annotations.NullMarked;
