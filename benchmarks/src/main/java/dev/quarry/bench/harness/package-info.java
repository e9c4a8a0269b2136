/** Defines benchmarks, runs them one system at a time, and reports their figures. */
@NullMarked
package dev.quarry.bench.harness;

import org.jspecify.annotations.NullMarked;
