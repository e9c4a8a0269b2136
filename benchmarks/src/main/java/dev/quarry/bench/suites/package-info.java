/** The benchmarks, with their targets. */
@NullMarked
package dev.quarry.bench.suites;

import org.jspecify.annotations.NullMarked;
