/** Starts and operates Quarry and each of its peers. */
@NullMarked
package dev.quarry.bench.systems;

import org.jspecify.annotations.NullMarked;
