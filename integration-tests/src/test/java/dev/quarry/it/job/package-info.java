/** MapReduce on real clusters. */
@NullMarked
package dev.quarry.it.job;

import org.jspecify.annotations.NullMarked;
