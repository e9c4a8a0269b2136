/** Sorts, combines, spills and merges serialised records within a budget of bytes. */
@NullMarked
package dev.quarry.mr.sort;

import org.jspecify.annotations.NullMarked;
