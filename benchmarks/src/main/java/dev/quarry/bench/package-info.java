/** The command behind {@code scripts/benchmark}, and the list of benchmarks. */
@NullMarked
package dev.quarry.bench;

import org.jspecify.annotations.NullMarked;
